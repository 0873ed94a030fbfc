"""The tasks of models.py. Each checks all of our result, and times us and PyTorch's ways."""

import ctypes
import functools
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

import torch
from torch import Tensor

NODES, EDGES, GRAPHS = 170_000, 2**21, 256
TYPES = {"f32": torch.float32, "bf16": torch.bfloat16}

# These three mirror models.cpp.
Call = IntEnum("Call", "ADD PADDED_ADD MEAN MAXIMUM ARG_MAX ASSIGN", start=0)


class Array(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("rank", ctypes.c_int64),
        ("extents", ctypes.c_int64 * 3),
    )


class Request(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_int) for name in ("what", "is_bf16", "has_log", "axis")),
        *((name, Array) for name in ("out", "indices", "values", "positions")),
    )


@dataclass(frozen=True)
class Timing:
    median: float
    slow: float  # the 95th percentile


@dataclass(frozen=True)
class Own:
    logged: float
    slow: float
    default: float


Ways = dict[str, Callable[[], object]]
Result = tuple[Own, dict[str, Timing]]


def machine() -> str:
    return f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}"


def timing(run: Callable[[], object], reset: Callable[[], object]) -> Timing:
    """After a warm-up, 21 runs, or those that fit in 30 ms but at least three."""
    times: list[float] = []
    while len(times) < 4 or (len(times) < 22 and sum(times[1:]) < 30):
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        reset()
        start.record()
        run()
        stop.record()
        stop.synchronize()
        times.append(start.elapsed_time(stop))
    times = sorted(times[1:])
    return Timing(statistics.median(times), times[len(times) * 95 // 100])


@functools.cache
def targets(nodes: int) -> Tensor:
    """Of an R-MAT graph's edges, with the nodes shuffled. Of 170,000, the busiest has 0.7%."""
    torch.manual_seed(1)
    levels = nodes.bit_length()
    bits = torch.rand(EDGES, levels, device="cuda") > 0.76
    corners = (bits * 2 ** torch.arange(levels, device="cuda")).sum(1)
    return torch.randperm(2**levels, device="cuda")[corners] % nodes


@dataclass(frozen=True)
class Setting:
    library: ctypes.CDLL
    kind: str
    width: int
    is_sorted: bool

    def ordered(self, indices: Tensor, axis: int = 0) -> Tensor:
        return indices.int().sort(axis).values.long().contiguous() if self.is_sorted else indices

    def normal(self, *shape: int) -> Tensor:
        return torch.randn(shape, device="cuda", dtype=TYPES[self.kind])

    def rows(self) -> tuple[Tensor, Tensor, Tensor]:
        """The output, the indices and the values."""
        values = self.normal(EDGES, self.width)
        return values.new_zeros(NODES, self.width), self.ordered(targets(NODES)), values

    def own(self, what: Call, arrays: list[Tensor], axis: int = 0, start: float = 0) -> Own:
        """It leaves its result in the first of the arrays."""
        self.library.scatter.restype = ctypes.c_bool
        described = [Array(each.data_ptr(), each.ndim, tuple(each.shape)) for each in arrays]

        def timed(has_log: bool) -> Timing:
            request = ctypes.byref(Request(what, self.kind == "bf16", has_log, axis, *described))

            def run() -> None:
                if not self.library.scatter(request):
                    raise SystemExit(f"failed: {what.name}, {self}")

            return timing(run, lambda: arrays[0].fill_(start))

        default, logged = timed(False), timed(True)
        return Own(logged.median, logged.slow, default.median)


def peers(ways: Ways, out: Tensor, start: float = 0) -> dict[str, Timing]:
    return {name: timing(run, lambda: out.fill_(start)) for name, run in ways.items()}


def expect(got: Tensor, wanted: Tensor) -> None:
    """A reference in double may have been rounded on the way, which can tip the last place."""
    unit = torch.finfo(got.dtype).eps if wanted.dtype == torch.float64 else 0
    if not torch.allclose(got.to(wanted.dtype), wanted, rtol=unit, atol=1e-9 * bool(unit)):
        raise SystemExit("wrong result")


def in_double(out: Tensor, axis: int, each: Tensor, values: Tensor) -> Tensor:
    return torch.zeros_like(out, dtype=torch.float64).scatter_add_(axis, each, values.double())


def spread(indices: Tensor, values: Tensor) -> Tensor:
    return indices[:, None].expand_as(values)


def segments(given: Setting, how: str, indices: Tensor, values: Tensor) -> Ways:
    """Sorted edges can be reduced without atomics, once their offsets are found."""
    nodes = torch.arange(NODES + 1, device="cuda")

    def run() -> Tensor:
        offsets = torch.searchsorted(indices, nodes)
        return torch.segment_reduce(values, how, offsets=offsets, unsafe=True)

    return {"segment_reduce": run} if given.is_sorted else {}


def mean(given: Setting) -> Result:
    out, indices, values = given.rows()
    each, short, ones = spread(indices, values), indices.int(), torch.ones(EDGES, device="cuda")

    def counts() -> Tensor:
        return ones.new_zeros(NODES).index_add_(0, short, ones).clamp_(min=1)[:, None]

    own = given.own(Call.MEAN, [out, indices, values])
    expect(out, in_double(out, 0, each, values) / counts())
    ways: Ways = {
        "scatter_reduce_": lambda: out.scatter_reduce_(0, each, values, "mean", include_self=False),
        "scatter_add_": lambda: out.zero_().scatter_add_(0, each, values).div_(counts()),
        "index_add_": lambda: out.zero_().index_add_(0, short, values).div_(counts()),
    }
    return own, peers(ways | segments(given, "mean", indices, values), out)


def maxima(given: Setting, out: Tensor, indices: Tensor, values: Tensor) -> Ways:
    each, short = spread(indices, values), indices.int()
    ways: Ways = {
        "scatter_reduce_": lambda: out.scatter_reduce_(0, each, values, "amax"),
        "index_reduce_": lambda: out.index_reduce_(0, short, values, "amax"),
    }
    return ways | segments(given, "max", indices, values)


def maximum(given: Setting) -> Result:
    out, indices, values = given.rows()
    own = given.own(Call.MAXIMUM, [out, indices, values], start=-torch.inf)
    got = out.clone()
    times = peers(maxima(given, out, indices, values), out, -torch.inf)
    expect(got, out.scatter_reduce_(0, spread(indices, values), values, "amax"))
    return own, times


def arg_max(given: Setting) -> Result:
    out, indices, values = given.rows()
    positions = torch.empty_like(out, dtype=torch.int64)
    own = given.own(Call.ARG_MAX, [out, indices, values, positions], start=-torch.inf)
    got, places = out.clone(), torch.arange(EDGES, device="cuda", dtype=torch.int32)[:, None]

    def first_holders(find_maxima: Callable[[], object]) -> Tensor:
        holds = torch.as_tensor(find_maxima()).index_select(0, indices) == values
        found = torch.full_like(out, EDGES, dtype=torch.int32)
        each, held = spread(indices, values), torch.where(holds, places, EDGES)
        return found.scatter_reduce_(0, each, held, "amin")

    ways = maxima(given, out, indices, values)
    both: Ways = {way: functools.partial(first_holders, run) for way, run in ways.items()}
    times = peers(both, out, -torch.inf)
    wanted = first_holders(ways["scatter_reduce_"]).long()
    expect(positions, wanted.masked_fill(wanted == EDGES, -1))
    expect(got, out)
    return own, times


def last_axis(given: Setting) -> Result:
    values, indices = given.normal(given.width, EDGES), given.ordered(targets(NODES))
    out, each, short = (
        values.new_zeros(given.width, NODES),
        indices.expand_as(values),
        indices.int(),
    )
    own = given.own(Call.ADD, [out, indices, values], axis=1)
    expect(out, in_double(out, 1, each, values))
    ways: Ways = {
        "scatter_add_": lambda: out.scatter_add_(1, each, values),
        "index_add_": lambda: out.index_add_(1, short, values),
    }
    return own, peers(ways, out)


def batch(given: Setting) -> Result:
    nodes = NODES // GRAPHS
    indices = given.ordered(targets(nodes).view(GRAPHS, -1, 1), 1)
    values = given.normal(GRAPHS, EDGES // GRAPHS, given.width)
    out, each = values.new_zeros(GRAPHS, nodes, given.width), indices.expand_as(values)
    own = given.own(Call.ADD, [out, indices, values], axis=1)
    expect(out, in_double(out, 1, each, values))
    starts = nodes * torch.arange(GRAPHS, device="cuda").view(-1, 1, 1)
    flat, rows = out.flatten(0, 1), values.flatten(0, 1)
    ways: Ways = {
        "scatter_add_": lambda: out.scatter_add_(1, each, values),
        "flattened": lambda: flat.scatter_add_(0, spread((indices + starts).ravel(), rows), rows),
    }
    return own, peers(ways, out)


def elements(given: Setting) -> Result:
    """Each column has its own sample of the edges."""
    out, _, values = given.rows()
    indices = given.ordered(targets(NODES)[torch.randint(EDGES, values.shape, device="cuda")])
    own = given.own(Call.ADD, [out, indices, values])
    expect(out, in_double(out, 0, indices, values))
    return own, peers({"scatter_add_": lambda: out.scatter_add_(0, indices, values)}, out)


def assign(given: Setting) -> Result:
    """PyTorch's ways leave the winner to chance."""
    out, indices, values = given.rows()
    own = given.own(Call.ASSIGN, [out, indices, values])
    places = torch.arange(EDGES, device="cuda")
    last = places.new_full((NODES,), -1).scatter_reduce_(0, indices, places, "amax")
    expect(out, torch.where(last[:, None] >= 0, values[last], 0))
    each = spread(indices, values)
    ways: Ways = {
        "scatter_": lambda: out.scatter_(0, each, values),
        "index_copy_": lambda: out.index_copy_(0, indices, values),
        "index_put_": lambda: out.index_put_((indices,), values),
    }
    return own, peers(ways, out)


def padded(given: Setting) -> Result:
    """The peer is our own sum with no padding."""
    out, indices, values = given.rows()
    whole = given.own(Call.ADD, [out, indices, values])
    is_padding = torch.rand(EDGES, device="cuda") < 0.3
    own = given.own(Call.PADDED_ADD, [out, indices.masked_fill(is_padding, -1), values])
    kept = values.masked_fill(is_padding[:, None], 0)
    expect(out, in_double(out, 0, spread(indices, values), kept))
    return own, {"no padding": Timing(whole.logged, whole.slow)}


TASKS: dict[str, Callable[[Setting], Result]] = {
    "mean": mean,
    "maximum": maximum,
    "with positions": arg_max,
    "last axis": last_axis,
    "batch of 256": batch,
    "index for each element": elements,
    "assignment": assign,
    "30% padding": padded,
}
