"""Writes docs/native.md from the table. With --check, fails if it is out of date."""

import sys

from tests.code import table
from tests.support.tools import ROOT

PAGE = ROOT / "docs/native.md"
INTRO = """\
# What is native where

Generated from the table that the code tests check the compilers' output against:
`python3 -m tests.code.document`. It covers global memory. An 8- or 16-bit row stands for every
integer type of both widths, `i32 add` for `u32 add` too, and `u64 add` for `i64 add`.

| Entry | Meaning |
|---|---|
| yes | One instruction |
| word | One instruction on the enclosing 4-byte word |
| top | One instruction for the word's top lane, a loop for the others |
| bits | A load and, if the operand wins, one integer instruction on the bits |
| pair | One instruction through an atomic view that holds the neighbour too; a loop otherwise |
| lanes | Each component on its own, as its scalar row says |
| store | Only for `store_add` |
| loop | A compare-and-swap loop |
| none | A build error |
| `*` | Only with `assume::device_memory`; a loop otherwise |
| `**` | The same, but also without it below system scope |

Without `assume::no_subnormals`, a `float` operand below 2^-101 takes a load and perhaps a loop. So
does a NaN operand of a floating min or max. gfx908's paired add needs a clang before 20, and on
gfx1100 clang 15 has the `float` add only for `store_add`. CUDA 12.0 adds `float2` and `float4` by
lanes, and the 128-bit rows need 12.4. [AMD](amd.md#compilers-and-releases) has the other targets.
"""


def entry(row, target):
    if not table.exists(row, target):
        return "none"
    native = table.instruction(row, target)
    if not native and row.form != "bits":
        return "lanes" if row.type in table.VECTORS else "loop"
    if target in table.NVIDIA:
        return row.form or "yes"
    word = "yes" if row.form == "bits" and native else row.form or "yes"
    if target == "gfx908" and native and table.is_floating(row):
        word = "store"
    if table.crosses_pcie(row):
        return word
    return word + (r"\*\*" if target in table.NEVER_DROPS else r"\*")


targets = table.NVIDIA + table.AMD
lines = [["Update", *targets], ["---"] * (len(targets) + 1)]
lines += [
    [f"{row.type} {row.op}", *(entry(row, target) for target in targets)] for row in table.ROWS
]
text = INTRO + "\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)
if "--check" in sys.argv:
    assert PAGE.read_text() == text, "run: python3 -m tests.code.document"
else:
    PAGE.write_text(text)
