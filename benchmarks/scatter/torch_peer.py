"""PyTorch's times on the benchmark's own buffers."""

import statistics
from collections.abc import Callable
from types import SimpleNamespace

import torch
from native import Reply, Task, Workload

VERSION: str = torch.__version__


def wrap(address: int, shape: tuple[int, ...], kind: str) -> torch.Tensor:
    interface = {"data": (address, False), "shape": shape, "typestr": kind, "version": 2}
    return torch.as_tensor(SimpleNamespace(__cuda_array_interface__=interface), device="cuda")


def median_time(run: Callable[[torch.Tensor], torch.Tensor], expected: torch.Tensor) -> float:
    """As timing.hpp: a checked warm-up, then 21 runs, or 30 ms and three."""
    out = torch.zeros_like(expected)
    if not torch.equal(run(out).to(expected.dtype), expected):
        raise RuntimeError("PyTorch gave another result")
    times: list[float] = []
    while len(times) < 3 or (len(times) < 21 and sum(times) < 30):
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        out.zero_()
        start.record()
        run(out)
        stop.record()
        stop.synchronize()
        times.append(start.elapsed_time(stop))
    return statistics.median(times)


def measure(task: Task, load: Workload, reply: Reply) -> dict[str, float]:
    if task == Task.COUNT:
        return {}
    kind = "<f2" if task == Task.HALF_ROWS else "<f4"
    row = (load.columns,) if load.columns > 1 else ()
    keys = wrap(reply.keys, (load.count,), "<i4")
    values = wrap(reply.values, (load.count, *row), kind)
    expected = wrap(reply.expected, (load.bins, *row), kind)
    if task == Task.MAXIMUM:
        wide = keys.long()
        time = median_time(lambda out: out.scatter_reduce_(0, wide, values, "amax"), expected)
        return {"scatter_reduce_": time}
    times = {"index_add_": median_time(lambda out: out.index_add_(0, keys, values), expected)}
    if task == Task.ADD:
        times["bincount"] = median_time(lambda _: keys.bincount(values, load.bins), expected)
    return times
