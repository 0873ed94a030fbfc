"""Has NumPy, or with --torch PyTorch on a GPU, answer seeded scatters. Runs a program on them.

differential.cpp describes the file. Floats are small whole numbers, so every order gives one sum.
"""

import os
import random
import subprocess
import sys
import tempfile
from collections import namedtuple

BY_TORCH = sys.argv[1] == "--torch"
try:
    import numpy as np

    if BY_TORCH:
        import torch
except ImportError as error:
    print(f"skipped: no {error.name}")
    sys.exit(77)
if BY_TORCH and not torch.cuda.is_available():
    print("skipped: PyTorch finds no GPU")
    sys.exit(77)

Kind = namedtuple("Kind", "out values indices rank policy operation")
KINDS = [
    Kind("int32", "int32", "int32", 3, "wraparound", "add"),
    Kind("int64", "uint16", "int64", 2, "drop", "add"),
    Kind("float32", "float16", "int32", 3, "strict", "add"),
    Kind("float64", "float32", "int32", 1, "drop", "add"),
    Kind("float32", "int8", "int32", 2, "periodic", "add"),
    Kind("float16", "float16", "int32", 4, "drop", "mean"),
    Kind("int8", "int8", "int16", 2, "clamp", "minimum"),
    Kind("bool", "bool", "int32", 2, "wraparound", "logical_and"),
    Kind("float64", "int32", "int32", 3, "wraparound", "assign"),
    Kind("uint32", "uint32", "int32", 1, "strict", "multiply"),
    Kind("float32", "float32", "int32", 3, "drop", "argmax"),
    Kind("int64", "int16", "int32", 1, "wraparound", "argmin"),
]
SMALL_CASES = 100
# Updates, bins and the longest other axis: these reach tables, buckets, groups and threads.
LARGE = [(9000, 5, 2), (5000, 30000, 2), (700, 900, 12), (400, 3, 36), (2000, 2000, 9)]
FINE, BAD_INDEX, BAD_SHAPE = range(3)

seed = int(os.getenv("ATOMSPAN_SEED", "1"))
rng = random.Random(seed)
draws = np.random.default_rng(seed)


class Array:
    """A view of some memory: dense, or transposed and sliced."""

    def __init__(self, shape, dtype, dense):
        order = list(range(len(shape)))
        if not dense and rng.random() < 0.5:
            rng.shuffle(order)
        steps = [1 if dense else rng.choice([1, 1, 1, -1, 2]) for _ in shape]
        spare = [0 if dense else rng.choice([0, 0, 1]) for _ in shape]
        whole = [max(shape[axis] * abs(steps[axis]), 1) + spare[axis] for axis in order]
        size = int(np.prod(whole))
        # Whole words, for an update of one or two bytes.
        self.memory = np.zeros((size + 3) // 4 * 4, dtype)
        view = self.memory[:size].reshape(whole).transpose(np.argsort(order))
        view = view[tuple(slice(None, None, step) for step in steps)]
        self.view = view[tuple(slice(extent) for extent in shape)]

    def bits(self):
        return [self.memory.size], self.memory.view(f"i{self.memory.itemsize}").copy()

    def described(self):
        size = self.memory.itemsize
        offset = (self.view.ctypes.data - self.memory.ctypes.data) // size if self.view.size else 0
        strides = [stride // size for stride in self.view.strides]
        return [self.view.ndim, offset, *self.view.shape, *strides], *self.bits()


def fill(array, kind):
    dtype, size = array.dtype, array.size
    if dtype.kind == "b":
        array[:] = draws.random(size) < 0.9
    elif dtype.kind == "f" or kind.out.startswith("float") or kind.operation == "argmin":
        array[:] = draws.integers(-9, 10, size)
    else:
        array[:] = draws.integers(0, 2**62, size).astype(dtype) | (kind.operation == "multiply")
    if kind.operation == "argmax":
        array[draws.random(size) < 0.02] = np.nan
        array[draws.random(size) < 0.05] = -0.0


def resolved(indices, bins, policy):
    """Their positions, and which are valid."""
    indices = indices.astype(np.int64)
    if policy == "periodic":
        indices = indices % max(bins, 1)
    if policy == "clamp":
        indices = indices.clip(0, max(bins - 1, 0))
    if policy == "wraparound":
        indices = np.where(indices < 0, indices + bins, indices)
    return indices, (indices >= 0) & (indices < bins)


def by_numpy(operation, out, positions, replace, axis, indices, valid, values):
    grid = list(np.indices(indices.shape))
    along = grid[axis][valid]
    grid[axis] = indices
    at, values = tuple(each[valid] for each in grid), values[valid]
    if operation == "assign":
        out[at] = values
    elif operation == "mean":
        sums, counts = np.zeros(out.shape), np.zeros(out.shape)
        np.add.at(sums, at, values)
        np.add.at(counts, at, 1)
        out[at] = sums[at] / counts[at]
    elif operation.startswith("arg"):
        positions[...] = -1
        # Stable, so the first of equal extremes leads its group. NaNs lead all.
        wide = values.astype(np.float64) * (-1 if operation == "argmax" else 1)
        order = np.argsort(np.where(np.isnan(wide), -np.inf, wide), kind="stable")[::-1]
        at = tuple(each[order] for each in at)
        out[at], positions[at] = values[order], along[order]
    else:
        if replace:
            out[at] = values if operation == "minimum" else int(operation != "add")
        getattr(np, operation).at(out, at, values)


def by_torch(operation, out, positions, replace, axis, indices, valid, values):
    """In wide types, with one more bin for the bad indices."""
    wide = np.float64 if out.dtype.kind == "f" else np.int64
    padded = np.pad(out, [(0, int(each == axis)) for each in range(out.ndim)]).astype(wide)
    at = np.where(valid, indices, out.shape[axis])
    padded, at, values = (torch.tensor(x.copy()).cuda() for x in (padded, at, values.astype(wide)))
    along = torch.tensor(np.indices(indices.shape)[axis]).cuda()

    def reduced(into, source, how, replaces=True):
        return into.scatter_reduce_(axis, at, source, how, include_self=not replaces)

    names = {"add": "sum", "multiply": "prod", "mean": "mean", "argmax": "amax"}
    chosen = torch.full(padded.shape, -1).cuda()
    if operation == "assign":
        reduced(chosen, along, "amax")
    else:
        replaces = replace or operation in ("mean", "argmax", "argmin")
        reduced(padded, values, names.get(operation, "amin"), replaces)
    if operation.startswith("arg"):
        holds = (values == padded.gather(axis, at)) | values.isnan()
        reduced(chosen, torch.where(holds, along, 2**40), "amin")
    kept = tuple(slice(extent) for extent in out.shape)
    chosen, padded = chosen[kept], padded[kept]
    if values.numel():
        padded = torch.where(chosen >= 0, values.gather(axis, chosen.clamp(min=0)), padded)
    out[...] = padded.cpu().numpy()
    if operation.startswith("arg"):
        positions[...] = chosen.cpu().numpy()


def draw_shapes(kind, large):
    """The axis, and the shapes of the output, the indices and the values."""
    axis = rng.randrange(kind.rank)
    shape = [rng.choice([0, 1, 1] + [2, 3, 4, 5] * 4) for _ in range(kind.rank)]
    count = rng.choice([0, 1] + [2, 5, 9, 40] * 3)
    if large:
        shape = [rng.choice([1, 2]) for _ in shape]
        count, bins, shape[rng.randrange(kind.rank)] = large
        count *= 8 if kind.rank == 1 else 1
        shape[axis] = bins
    updates = [count if each == axis else extent for each, extent in enumerate(shape)]

    def thinned(chance):
        return [1 if rng.random() < chance else extent for extent in updates]

    indices = thinned(rng.choice([0, 0.4]))
    if kind.rank == 1 or rng.random() < 0.4:
        indices = [count]
    values = thinned(rng.choice([0, 0, 0.3]))[-1 if rng.random() < 0.1 else 0 :]
    if not large and rng.random() < 0.05:
        wrong = rng.choice([indices, values])
        wrong[rng.randrange(len(wrong))] += 2
    return axis, shape, indices, values


def broadcast(shape, axis, indices, values):
    if indices.ndim == 1:
        count = indices.size
        indices = indices.reshape([count if each == axis else 1 for each in range(len(shape))])
    else:
        count = np.broadcast_shapes(indices.shape, values.shape)[axis]
    updates = [count if each == axis else extent for each, extent in enumerate(shape)]
    return np.broadcast_to(indices, updates), np.broadcast_to(values, updates)


def draw_case(kind, large):
    axis, shape, index_shape, value_shape = draw_shapes(kind, large)
    dense = rng.random() < (0.7 if large else 0.3)
    out, indices, values = (
        Array(*each, dense)
        for each in ((shape, kind.out), (index_shape, kind.indices), (value_shape, kind.values))
    )
    positions = Array(shape if "arg" in kind.operation else [0], "int64", rng.random() < 0.5)
    for array in (out, values):
        fill(array.memory, kind)
    positions.memory[:] = 77
    bins, strays = shape[axis], kind.policy not in ("strict", "wraparound") or rng.random() < 0.15
    lowest = -bins if kind.policy == "wraparound" else 0
    drawn = draws.integers(lowest - 2 * strays, max(bins, 1) + 2 * strays, indices.memory.size)
    indices.memory[:] = np.sort(drawn) if rng.random() < 0.2 else drawn
    replace = rng.random() < 0.4

    given = [part for array in (out, indices, values, positions) for part in array.described()]
    try:
        each, updates = broadcast(shape, axis, indices.view, values.view)
    except ValueError:
        verdict = BAD_SHAPE
    else:
        oracle = by_torch if BY_TORCH else by_numpy
        at, valid = resolved(each, bins, kind.policy)
        oracle(kind.operation, out.view, positions.view, replace, axis, at, valid, updates)
        # Indices are checked even where the slices that they pick are empty.
        checked = resolved(indices.view, bins, kind.policy)[1].all() or not each.shape[axis]
        verdict = FINE if checked or kind.policy == "drop" else BAD_INDEX
    head = [KINDS.index(kind), axis - rng.choice([0, kind.rank]), replace, verdict]
    return [head, *given, *out.bits(), *positions.bits()]


with tempfile.NamedTemporaryFile(suffix=".bin") as cases:
    for kind in KINDS:
        for large in [None] * SMALL_CASES + LARGE * 2:
            for part in draw_case(kind, large):
                cases.write(np.asarray(part, np.int64).tobytes())
    cases.flush()
    environment = {**os.environ, "SCATTER_CASES": cases.name}
    program = sys.argv[1 + BY_TORCH :]
    sys.exit(subprocess.run(program, env=environment, check=False).returncode)
