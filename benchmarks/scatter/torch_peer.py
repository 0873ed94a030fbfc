"""PyTorch's times on the benchmark's own buffers."""

import ctypes
import statistics
from collections.abc import Callable
from types import SimpleNamespace

import torch
from native import Reply, Task, Times, Values, Workload

VERSION: str = torch.__version__
TYPES = {
    "F64": torch.float64,
    "F32": torch.float32,
    "F16": torch.float16,
    "BF16": torch.bfloat16,
    "I64": torch.int64,
    "I32": torch.int32,
    "U8": torch.uint8,
}


def wrap(address: int, shape: tuple[int, ...], kind: torch.dtype) -> torch.Tensor:
    typestr = f"<i{kind.itemsize}"
    interface = {"data": (address, False), "shape": shape, "typestr": typestr, "version": 2}
    held = SimpleNamespace(__cuda_array_interface__=interface)
    return torch.as_tensor(held, device="cuda").view(kind)


def median_time(
    run: Callable[[], torch.Tensor], out: torch.Tensor, load: Workload, library: ctypes.CDLL
) -> float:
    """As timing.hpp, with a checked warm-up."""

    def once() -> tuple[torch.Tensor, float]:
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        library.reset_output()
        start.record()
        result = run()
        stop.record()
        stop.synchronize()
        return result, start.elapsed_time(stop)

    rounds, budget = (9, 1) if load.brief else (21, 30)
    result, _ = once()
    out.copy_(result)
    if not library.output_is_right():
        raise RuntimeError("PyTorch gave another result")
    times = [once()[1]]
    while sum(times) < (10 * budget if len(times) < 3 else budget) and len(times) < rounds:
        times.append(once()[1])
    return statistics.median(times)


def measure(load: Workload, reply: Reply, library: ctypes.CDLL) -> Times:
    if load.values == Values.ONE:
        return {}
    kind, operation = load.task.name.split("_")
    row = (load.columns,) if load.columns > 1 else ()
    keys = wrap(reply.keys, (load.count,), torch.int32)
    values = wrap(reply.values, (load.count, *row), TYPES[kind])
    out = wrap(reply.out, (load.bins, *row), TYPES[kind])
    each = keys.long().view(-1, *(1 for _ in row)).expand_as(values)

    def time(run: Callable[[], torch.Tensor]) -> float:
        return median_time(run, out, load, library)

    if load.skips_loops and (operation == "MULTIPLY" or load.task == Task.U8_ADD):
        return {}
    if operation in ("MAXIMUM", "MULTIPLY"):
        name = "amax" if operation == "MAXIMUM" else "prod"
        return {"scatter_reduce_": time(lambda: out.scatter_reduce_(0, each, values, name))}
    times = {"index_add_": time(lambda: out.index_add_(0, keys, values))}
    if not (load.skips_loops and load.task == Task.BF16_ADD):
        times["scatter_add_"] = time(lambda: out.scatter_add_(0, each, values))
    if kind in ("F32", "F64") and not row:
        times["bincount"] = time(lambda: keys.bincount(values, load.bins))
    if load.deterministic:
        torch.use_deterministic_algorithms(True)
        times["deterministic"] = time(lambda: out.index_add_(0, keys, values))
        torch.use_deterministic_algorithms(False)
    return times
