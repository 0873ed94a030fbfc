"""Calls contenders.cpp, whose structures these mirror."""

import ctypes
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum

Task = IntEnum("Task", "ADD COUNT MAXIMUM FLOAT_ROWS HALF_ROWS", start=0)
Keys = IntEnum("Keys", "UNIFORM SKEWED SORTED ONE_KEY CHANGING GIVEN", start=0)


@dataclass(frozen=True)
class Workload:
    name: str
    keys: Keys
    bins: int
    count: int = 2**26
    columns: int = 1
    given: Sequence[int] = ()


class Request(ctypes.Structure):
    _fields_ = (
        ("task", ctypes.c_int),
        ("keys", ctypes.c_int),
        ("count", ctypes.c_int64),
        ("bins", ctypes.c_int64),
        ("columns", ctypes.c_int64),
        ("given", ctypes.POINTER(ctypes.c_int)),
        ("given_count", ctypes.c_int64),
    )


TIMES = ("asynchronous", "checking", "plain", "reading", "cub")


class Reply(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_double) for name in TIMES),
        *((name, ctypes.c_void_p) for name in ("keys", "values", "expected")),
    )


Peers = Callable[[Task, Workload, Reply], dict[str, float]]


class Contenders:
    def __init__(self, path: str) -> None:
        self.library = ctypes.CDLL(path)
        self.library.measure.restype = ctypes.c_bool
        self.library.gpu_name.restype = ctypes.c_char_p
        name = self.library.gpu_name()
        if name is None:
            raise SystemExit("the benchmark needs a GPU")
        self.gpu: str = name.decode()

    def measure(self, task: Task, load: Workload, peers: Peers | None) -> dict[str, float]:
        """Milliseconds, by contender."""
        times: dict[str, float] = {}

        def with_buffers(address: int) -> None:
            reply = Reply.from_address(address)
            others = peers(task, load, reply) if peers else {}
            times.update({name: time for name in TIMES if (time := getattr(reply, name))}, **others)

        given = (ctypes.c_int * len(load.given))(*load.given)
        request = Request(task, load.keys, load.count, load.bins, load.columns, given, len(given))
        callback = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(with_buffers)
        # ctypes prints an exception in a callback and goes on, which leaves no times.
        if not self.library.measure(ctypes.byref(request), callback) or not times:
            raise SystemExit(f"failed: {task.name}, {load.name}")
        return times
