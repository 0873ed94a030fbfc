"""An embedding whose gradient is exact, and so repeats. It builds embedding.cu, and checks it."""

import functools
import sys
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.utils.cpp_extension import load

HERE = Path(__file__).resolve().parent
ATOMSPAN = HERE.parents[1]


@functools.cache
def operators() -> Any:  # noqa: ANN401
    load(
        "atomspan_example",
        [str(path) for path in (HERE / "embedding.cu", *sorted(ATOMSPAN.glob("src/*.cpp")))],
        extra_include_paths=[str(ATOMSPAN / "include")],
        extra_cflags=["-std=c++20", "-O2"],
        extra_cuda_cflags=["-std=c++20", "-O2"],
        is_python_module=False,
    )
    return torch.ops.atomspan_example


def embedding_backward(gradient: Tensor, tokens: Tensor, vocabulary: int, padding: int) -> Tensor:
    ids = tokens.masked_fill(tokens == padding, -1).flatten()
    return operators().embedding_backward(gradient.flatten(0, -2), ids, vocabulary)


class ExactEmbedding(torch.autograd.Function):  # type: ignore[misc]
    """`ExactEmbedding.apply(tokens, weight, padding)` is `embedding` with that `padding_idx`."""

    @staticmethod
    def forward(context: Any, tokens: Tensor, weight: Tensor, padding: int) -> Tensor:  # noqa: ANN401
        rows = torch.nn.functional.embedding(tokens, weight, padding)
        context.save_for_backward(tokens)
        context.table = len(weight), padding % len(weight)
        return rows

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[None, Tensor, None]:  # noqa: ANN401
        return None, embedding_backward(gradient, *context.saved_tensors, *context.table), None


def check(kind: torch.dtype) -> bool:
    vocabulary, width, padding = 5000, 128, 0
    tokens = (vocabulary ** torch.rand(64, 512, device="cuda")).long()
    tokens[:, 400:] = padding
    # On this grid a double holds every sum exactly, and for the 16-bit types so does a float.
    step = 2.0**-10 if kind.itemsize == 2 else 2.0**-30
    upstream = (torch.randn(*tokens.shape, width, device="cuda") / step).round().mul(step).to(kind)

    def gradient(embed: Any, ids: Tensor, rows: Tensor) -> Tensor:  # noqa: ANN401
        weight = rows.new_zeros(vocabulary, width, requires_grad=True)
        return torch.autograd.grad(embed(ids, weight, padding), weight, rows)[0]

    ours, theirs = ExactEmbedding.apply, torch.nn.functional.embedding
    exact = gradient(theirs, tokens, upstream.double()).to(kind)
    results = [gradient(ours, tokens, upstream), gradient(ours, tokens.flip(0), upstream.flip(0))]

    # A graph is captured on a stream of its own, and replayed on inputs that have changed since.
    ids, graph = torch.zeros_like(tokens), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        results.append(embedding_backward(upstream, ids, vocabulary, padding))
    ids.copy_(tokens)
    graph.replay()
    graph.replay()

    torch.use_deterministic_algorithms(True)
    first = gradient(theirs, tokens, upstream)
    second = gradient(theirs, tokens.flip(0), upstream.flip(0))
    results.append(gradient(ours, tokens, upstream))
    torch.use_deterministic_algorithms(False)

    wrong = sum(int((result != exact).sum()) for result in results)
    print(
        f"{kind}: {wrong} elements differ from the exact sums. In PyTorch's deterministic mode "
        f"{int((first != exact).sum())} do, and {int((first != second).sum())} change when the "
        "batch is reversed."
    )
    return wrong == 0


if __name__ == "__main__":
    torch.manual_seed(1)
    kinds = (torch.float32, torch.float64, torch.float16, torch.bfloat16)
    sys.exit(0 if all([check(kind) for kind in kinds]) else 1)
