"""Has NumPy answer seeded chains of slice, reshape and transpose, and runs a program on them.

A line is a list of integers; numpy_chains.cpp describes it.
"""

import math
import os
import random
import subprocess
import sys
import tempfile

try:
    import numpy as np
except ImportError:
    print("skipped: no NumPy")
    sys.exit(77)

CHAINS = 4000
DTYPES = ["uint8", "int32", "float32", "complex64"]
SLICE, RESHAPE, RAVEL, REVERSE_AXES, PERMUTE = range(5)
FINE, INDEX_ERROR, SHAPE_ERROR = range(3)
LIMITS = [2**63 - 1, -(2**63), -(2**63) + 1, 2**62, -(2**62), 2**31, -(2**31) - 1, 2**32 + 1]

rng = random.Random(20261231)


def bound(extent):
    if rng.random() < 0.08:
        return rng.choice(LIMITS)
    reach = min(extent, 6) + (20 if rng.random() < 0.1 else 1)
    return rng.randint(-reach, reach)


def slice_part(extent):
    if rng.random() < 0.2:
        small = min(extent, 6)
        return rng.randrange(-small, small) if small and rng.random() < 0.85 else bound(extent)
    start, stop = (bound(extent) if rng.random() < 0.25 else None for _ in range(2))
    step = rng.choice([None, None, 1, -1, -1, 2, -2, 3]) if rng.random() < 0.93 else bound(extent)
    return slice(start, stop, step)


def new_shape(size):
    shape = [1] * rng.randint(1, 4)
    if size == 0:
        shape = [rng.choice([0, 0, 1, 2, 3, 2**31, 2**62]) for _ in shape]
    for prime in (2, 3, 5, 7):
        while size and size % prime == 0:
            size //= prime
            shape[rng.randrange(len(shape))] *= prime
    for chance, value in ((0.4, -1), (0.04, -1), (0.04, rng.choice([0, 7, 2**62 + 1, 2**63 - 1]))):
        if rng.random() < chance:
            shape[rng.randrange(len(shape))] = value
    return shape


def without_copy(array, shape):
    made = array.reshape(shape)
    if made.size and not np.may_share_memory(made, array):
        raise ValueError("copied")
    return made


def draw_step(array):
    """Returns the step as integers, and as a function."""
    kind = rng.choice([SLICE] * 5 + [RESHAPE] * 4 + [RAVEL, REVERSE_AXES, PERMUTE])
    if kind == SLICE:
        parts = [slice_part(extent) for extent in array.shape]
        words = []
        for part in parts:
            if isinstance(part, int):
                words += [-1, part, 0, 0]
            else:
                fields = [part.start, part.stop, part.step]
                given = sum(1 << i for i, field in enumerate(fields) if field is not None)
                words += [given] + [field or 0 for field in fields]
        return [kind, len(words), *words], lambda a: a[tuple(parts)]
    if kind == RESHAPE:
        shape = new_shape(array.size)
        return [kind, len(shape), *shape], lambda a: without_copy(a, shape)
    if kind == RAVEL:
        return [kind, 0], lambda a: without_copy(a, -1)
    if kind == REVERSE_AXES:
        return [kind, 0], lambda a: a.T
    axes = [
        axis - rng.choice([0, array.ndim]) for axis in rng.sample(range(array.ndim), array.ndim)
    ]
    if rng.random() < 0.1:
        axes[0] = rng.randint(-6, 6)
    return [kind, len(axes), *axes], lambda a: a.transpose(axes)


def answer(array, functions):
    try:
        for function in functions:
            array = function(array)
    except IndexError:
        return INDEX_ERROR, None
    except ValueError:
        return SHAPE_ERROR, None
    return FINE, array


def draw_chain():
    shape = [257]
    while math.prod(shape) > 256:
        shape = rng.choices([0, 1, 2, 3, 4, 5, 6], [1, 5, 8, 6, 6, 2, 4], k=rng.randint(1, 4))
    # Each element holds its own offset.
    arrays = [np.arange(math.prod(shape)).astype(dtype).reshape(shape) for dtype in DTYPES]
    words, functions, array = [], [], arrays[0]
    for _ in range(rng.randint(1, 5)):
        step, function = draw_step(array)
        words += step
        functions.append(function)
        outcome, array = answer(array, [function])
        if outcome != FINE or array.ndim == 0:
            break
    for dtype, start in enumerate(arrays):
        outcome, end = answer(start, functions)
        line = [dtype, len(shape), *shape, len(words), *words, outcome]
        if outcome == FINE:
            offsets = [int(x.real) for x in end.flat] if end.size else []
            line += [end.ndim, *end.shape, *offsets]
        yield " ".join(map(str, line))


with tempfile.NamedTemporaryFile("w", suffix=".txt") as cases:
    for _ in range(CHAINS):
        print(*draw_chain(), sep="\n", file=cases)
    cases.flush()
    environment = {**os.environ, "NUMPY_CHAINS": cases.name}
    sys.exit(subprocess.run(sys.argv[1:], env=environment, check=False).returncode)
