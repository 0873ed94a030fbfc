"""Real arrays arrive by DLPack with no copy, or are refused: arrays.py host|cuda COMPILER LIBRARY

NumPy's and PyTorch's on the host, and PyTorch's, CuPy's and JAX's on a GPU.
"""

import ctypes
import os
import sys

from tests.adoption.common import copy_consumer
from tests.support.tools import INCLUDE, SCRATCH, need, need_gpu, need_module, run

on_gpu, compiler = sys.argv[1] == "cuda", need(sys.argv[2])
np, torch = need_module("numpy"), need_module("torch")
flags = ["-fPIC"]
if on_gpu:
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    flags = ["-x", "cu", f"-arch=sm_{need_gpu()}", "-Xcompiler=-fPIC", "--expt-relaxed-constexpr"]
    cupy, jax = need_module("cupy"), need_module("jax.numpy")
device = "cuda" if on_gpu else "cpu"

paths = [
    f"-I{path}" for path in (INCLUDE, *need_module("torch.utils.cpp_extension").include_paths())
]
source, built = copy_consumer() / "arrays.cpp", SCRATCH / "arrays.o"
run(compiler, "-std=c++20", *flags, *paths, "-c", source, "-o", built)
run(compiler, "-shared", built, sys.argv[3], "-latomic", "-o", SCRATCH / "arrays.so")
library = ctypes.CDLL(str(SCRATCH / "arrays.so"))
library.sum_rows.restype = library.scatter_ones.restype = ctypes.c_char_p
ctypes.pythonapi.PyCapsule_GetName.restype = ctypes.c_char_p
ctypes.pythonapi.PyCapsule_GetPointer.restype = ctypes.c_void_p


class Capsule(ctypes.Structure):
    _fields_ = (("tensor", ctypes.c_void_p), ("is_versioned", ctypes.c_bool))


def exported(array, **options):
    held = ctypes.py_object(array.__dlpack__(**options))
    name = ctypes.pythonapi.PyCapsule_GetName(held)
    made = Capsule(ctypes.pythonapi.PyCapsule_GetPointer(held, name), name.endswith(b"versioned"))
    made.owner = held
    return made


def sum_rows(kind, out, rows, **options):
    return library.sum_rows(kind.encode(), exported(out, **options), exported(rows)).decode()


def refuses(words, *arguments, **options):
    error = sum_rows(*arguments, **options)
    assert words in error, error


def by_torch(values, kind):
    return torch.tensor(values, device=device).to(getattr(torch, kind))


makers = {"PyTorch": by_torch, **({"CuPy": cupy.array} if on_gpu else {"NumPy": np.array})}
TABLE = [[1, 0, 3, 0], [4, 0, 6, 7], [8, 0, 10, 0]]
VERSIONED = {"max_version": (1, 0)}
for name, make in makers.items():
    kinds = ["bool", "uint8", "int32", "float16", "float32", "complex64"]
    for kind in kinds + ["bfloat16"] * (name == "PyTorch"):
        rows = make(TABLE, kind)
        views = [rows, rows.T, rows[1:, 1::2], rows[:, 2:3], rows[:0]]
        views += [rows[:1].expand(5, 4)] if name == "PyTorch" else [rows[::-1, ::-1]]
        for view in views:
            for options in ({}, VERSIONED):
                out = make([[0] * view.shape[1]], kind)
                error = sum_rows(kind, out, view, **options)
                assert error == "", (name, kind, view, error)
                total = view.any(0) if kind == "bool" else view.sum(0)
                assert out.tolist() == [total.tolist()], (name, kind, out, view)

    rows = make(TABLE, "float32")
    refuses("holds float64, but the span is of float32", "float32", make(TABLE, "float64"), rows)
    refuses("holds float32, but the span is of int32", "int32", rows, rows)
    refuses("holds float16, but the span is of bfloat16", "bfloat16", make(TABLE, "float16"), rows)
    refuses("has rank 1, but the span has rank 2", "float32", rows[0], rows)
    refuses("shape (4, 3) and strides (1, 4), so it is not contiguous", "float32", rows.T, rows)
    assert rows.tolist() == TABLE
    print(name, "passed")

table = np.array(TABLE, "float32")
if on_gpu:
    out = cupy.zeros((1, 4), "float32")
    refuses("belongs to the CPU, but the span is for CUDA GPU 0", "float32", out, table)
    assert sum_rows("float32", out, jax.array(table).block_until_ready()) == ""
    assert out.tolist() == [[13, 0, 19, 7]]
    out = by_torch([[0] * 4], "bfloat16")
    assert sum_rows("bfloat16", out, jax.array(table, "bfloat16").block_until_ready()) == ""
    assert out.tolist() == [[13, 0, 19, 7]]
    print("JAX passed")
    with cupy.cuda.using_allocator(cupy.cuda.malloc_managed):
        managed = cupy.zeros((1, 4), "float32")
    assert sum_rows("float32", managed, cupy.array(table)) == ""
    assert managed.tolist() == [[13, 0, 19, 7]]
else:
    refuses("is a copy", "float32", table, table, copy=True, **VERSIONED)
    table.flags.writeable = False
    refuses("is read-only", "float32", table, np.zeros((1, 4), "float32"), **VERSIONED)

# Added one by one, a bfloat16 would stop at 256.
counts, indices = by_torch([0, 0], "bfloat16"), by_torch([-1] * 1024, "int64")
assert library.scatter_ones(exported(counts), exported(indices)) == b""
assert counts.tolist() == [0, 1024]
