"""Calls contenders.cpp. These numbers and structures mirror those of problem.hpp and inputs.hpp."""

import ctypes
import importlib
import importlib.util
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

Task = IntEnum(
    "Task",
    "F32_ADD F64_ADD BF16_ADD F32_UNORDERED I32_ADD U8_ADD "
    "F32_MAXIMUM BF16_MAXIMUM I64_MAXIMUM F64_MULTIPLY F16_MULTIPLY",
    start=0,
)
Keys = IntEnum("Keys", "UNIFORM SKEWED SORTED SEQUENTIAL STRIDED ONE_KEY CHANGING GIVEN", start=0)
Values = IntEnum("Values", "NORMAL HALF_ZEROS BINADES FRACTIONS SIGNS ONE", start=0)

Times = dict[str, float]
OWN = ("asynchronous", "slowest", "checking", "reading", "scratch_bytes", "deterministic")
HEADINGS = {
    "asynchronous": "with a log",
    "slowest": "its 95th percentile",
    "checking": "default call",
    "reading": "read the inputs",
    "plain": "plain kernel",
    "cub": "CUB",
    "index_add_": "`index_add_`",
    "scatter_add_": "`scatter_add_`",
    "bincount": "`bincount`",
    "scatter_reduce_": "`scatter_reduce_`",
    "deterministic": "deterministic",
    "scratch_bytes": "scratch, MiB",
}


@dataclass(frozen=True)
class Workload:
    name: str
    keys: Keys
    bins: int
    count: int = 2**26
    columns: int = 1
    given: Sequence[int] = ()
    task: Task = Task.F32_ADD
    values: Values = Values.NORMAL
    brief: bool = False
    deterministic: bool = False  # whether to time that mode of PyTorch too

    @property
    def skips_loops(self) -> bool:
        """A peer's swap loop would take seconds on its hottest bin, and so is never the best."""
        rivals = math.log(self.bins) if self.keys == Keys.SKEWED else self.bins
        return self.count / rivals > 2000


class Request(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_int) for name in ("task", "keys", "values", "is_brief", "has_plain")),
        *((name, ctypes.c_int64) for name in ("count", "bins", "columns")),
        ("given", ctypes.POINTER(ctypes.c_int)),
        ("given_count", ctypes.c_int64),
    )


TIMES = ("asynchronous", "slowest", "checking", "plain", "reading", "cub")


class Reply(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_double) for name in TIMES),
        ("scratch_bytes", ctypes.c_int64),
        *((name, ctypes.c_void_p) for name in ("keys", "values", "out")),
    )


def peers_in(times: Times) -> Times:
    return {HEADINGS[name]: time for name, time in times.items() if name not in OWN}


def best_peer(times: Times) -> float:
    """0 without one."""
    return min(peers_in(times).values(), default=0)


class Contenders:
    def __init__(self, path: Path) -> None:
        self.peers: Callable[[Workload, Reply, ctypes.CDLL], Times] = lambda *_: {}
        version = "no PyTorch"
        if importlib.util.find_spec("torch"):
            module = importlib.import_module("torch_peer")
            self.peers, version = module.measure, f"PyTorch {module.VERSION}"
        self.library = ctypes.CDLL(str(path.resolve()))
        self.library.measure.restype = self.library.output_is_right.restype = ctypes.c_bool
        self.library.gpu_name.restype = ctypes.c_char_p
        name = self.library.gpu_name()
        if name is None:
            raise SystemExit("the benchmark needs a GPU")
        self.machine: str = f"{name.decode()}, {version}"

    def measure(self, load: Workload) -> Times:
        """Milliseconds, by contender."""
        times: Times = {}

        def with_buffers(address: int) -> None:
            reply = Reply.from_address(address)
            others = self.peers(load, reply, self.library)
            names = (*TIMES, "scratch_bytes")
            times.update({name: time for name in names if (time := getattr(reply, name))}, **others)

        given = (ctypes.c_int * len(load.given))(*load.given)
        sizes = (load.count, load.bins, load.columns)
        has_plain = load.values != Values.ONE and not (
            load.task == Task.BF16_ADD and load.skips_loops
        )
        kinds = (load.task, load.keys, load.values, load.brief, has_plain)
        request = Request(*kinds, *sizes, given, len(given))
        callback = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(with_buffers)
        # ctypes prints an exception in a callback and goes on, which leaves no times.
        if not self.library.measure(ctypes.byref(request), callback) or not times:
            raise SystemExit(f"failed: {load.task.name}, {load.name}")
        return times
