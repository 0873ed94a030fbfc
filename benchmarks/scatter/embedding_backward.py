"""Times examples/pytorch beside PyTorch's own ways, in both its modes. Prints Markdown."""

import importlib
import importlib.util
import itertools
import runpy
import sys
from collections.abc import Callable
from pathlib import Path

from cases import record_case

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/pytorch/embedding.py"
# Tokens, vocabulary and width.
SIZES = [(2048, 50257, 768), (32768, 50257, 768), (32768, 128256, 4096), (2**20, 100_000, 64)]
PADDING = 0


def main() -> None:
    if not importlib.util.find_spec("torch"):
        print("skipped: no PyTorch")
        sys.exit(77)
    torch, tasks = importlib.import_module("torch"), importlib.import_module("model_tasks")
    backward = runpy.run_path(str(EXAMPLE))["embedding_backward"]

    def time(run: Callable[[], object], deterministic: bool = False) -> float:
        torch.use_deterministic_algorithms(deterministic)
        return float(tasks.timing(run, lambda: None).median)

    def print_row(count: int, vocabulary: int, width: int, kind: str) -> None:
        torch.manual_seed(1)
        tokens = (vocabulary ** torch.rand(count, device="cuda")).long()
        tokens.view(-1, 256)[:, 192:] = PADDING
        rows = torch.randn(count, width, device="cuda", dtype=tasks.TYPES[kind])

        def built_in(gradient: object = rows) -> object:
            own = torch.ops.aten.embedding_dense_backward
            return own(gradient, tokens, vocabulary, PADDING, False)

        def index_add() -> object:
            return rows.new_zeros(vocabulary, width).index_add_(0, tokens, rows)[PADDING].zero_()

        tasks.expect(backward(rows, tokens, vocabulary, PADDING), built_in(rows.double()))
        ours = time(lambda: backward(rows, tokens, vocabulary, PADDING))
        usual = {"`embedding`": time(built_in), "`index_add_`": time(index_add)}
        repeatable = {
            "`embedding`, deterministic": time(built_in, True),
            "`index_add_`, deterministic": time(index_add, True),
        }
        torch.use_deterministic_algorithms(False)
        name = f"{kind}, {count} into {vocabulary} x {width}"
        record_case(name, ours, usual | repeatable)
        cells = [f"{each:.3g}" for each in (ours, *usual.values(), *repeatable.values())]
        gains = [f"{min(peers.values()) / ours:.2f}x" for peers in (usual, repeatable)]
        print("|", " | ".join([name, *cells, *gains]), "|", flush=True)

    print(f"{tasks.machine()}. Milliseconds.\n")
    print(
        "| Tokens and table | atomspan | `embedding` | `index_add_` | `embedding`, deterministic "
        "| `index_add_`, deterministic | speed-up | over deterministic mode |"
    )
    print("|---" * 8 + "|")
    for size, kind in itertools.product(SIZES, tasks.TYPES):
        print_row(*size, kind)


if __name__ == "__main__":
    main()
