"""Writes seeded kernels of the shapes that users write: generate.py SEED COUNT PART PARTS [--rdc]

The cases are dealt out over PARTS files, of which one is printed. With --rdc, some call a function
in the next file.
harness.hpp runs each beside its serial twin, which has the same control flow and no atomics.
"""

import random
import sys
from dataclasses import dataclass

UNSIGNED = ["std::uint8_t", "std::uint16_t", "unsigned", "std::uint64_t"]
SIGNED = ["std::int8_t", "std::int16_t", "int", "long", "__int128_t"]
FLOATING = ["float", "double", "atomspan::half", "atomspan::bfloat16"]
VECTORS = ["two_floats", "four_floats", "atomspan::half2"]
WHOLE = ["bool", "one_byte", "two_bytes", "rgba", "const int*"]
SIXTEEN_BYTES = ["__int128_t", "four_floats"]

IN_BLOCK = ["shared", "stashed", "local"]
PER_THREAD = ["local", "by_launch", "by_lane", "by_branch"]
PER_BLOCK = ["argument", "loaded", "member", "shared", "stashed"]

# `@(k)` updates cell k. `id` is the thread's number in the grid.
STRIDE = "for (int i = id; i < in.count; i += threads)"
LOOPS = {
    "once": "@(in.keys[id])",
    "stride": STRIDE + " { @(in.keys[i]) }",
    "rolled": "ROLLED " + STRIDE + " { @(in.keys[i]) }",
    "twice": STRIDE + " { @(in.keys[i]) @(size - 1 - in.keys[i]) }",
    "fixed": "for (int j = 0; j < size; j += 3) { @(j) }",
    "one cell": STRIDE + " { @(0) }",
    "ragged": "for (int j = id % size; j < size; j += 1 + in.keys[id]) { @(j) }",
    "nested": STRIDE + " for (int j = 0; j < in.keys[i]; j += 3) { @(j) }",
    "skipping": STRIDE + " { if (i % 3 == 0) continue; @(in.keys[i]) }",
    "branching": STRIDE + " { if (in.keys[i] % 2 == 0) { @(in.keys[i]) } else { @(i % size) } }",
    "breaking": "for (int i = id;; i += 7) { @(in.keys[i]) if (i > 200 || in.keys[i] < 2) break; }",
    "returning": STRIDE + " { if (in.keys[i] == 5) return sum; @(in.keys[i]) }",
    "rounds": "for (int round = in.zero; round < 3; ++round) { "
    + STRIDE
    + " { @(in.keys[i]) } $ }",
}
# These reach the cell `p` by pointer alone.
WALKS = {
    "walking": "for (cell* p = data + id % size; p < data + size; ++p) { @() }",
    "chasing": "for (cell* p = data + in.keys[id]; p != nullptr; p = p->next) { @() }",
}

SPAN = "atomspan::device_span<cell>"
PARAMETERS = {
    "pointer": ("cell* data", f"SPARE const {SPAN} cells(data, size);", "data"),
    "span": (f"{SPAN} cells", "SPARE cell* const data = cells.data();", f"{SPAN}(data, size)"),
    "reference": (f"const {SPAN}& cells", "SPARE cell* const data = cells.data();", "{data, size}"),
}
REFERENCES = [
    "atomspan::make_ref({cell})",
    "atomspan::make_relaxed_ref<{scope}>({cell})",
    "atomspan::make_ref<{scope}, atomspan::memory_order::acq_rel>({cell})",
]
VIEWS = [
    "atomspan::atomic_view(cells)[k]",
    "atomspan::relaxed_view<{scope}>(cells)[k]",
    "atomspan::relaxed_view<{scope}>(cells)[k - size]",
    "atomspan::relaxed_view<{scope}>(cells.reshape(2, -1).transpose())(k % 4, k / 4)",
    "atomspan::relaxed_view<{scope}>(in.watch(cells))[k]",
    "atomspan::atomic_view(in.watch(cells).slice(atomspan::range{{7, -9, -1}}))[7 - k]",
]
# What the user's own code does with the same pointer.
NEIGHBOURS = ["", "", "peek(p)"]
SPACE_TESTS = ["peek_if_global(p)", "peek_if_local(p)", "peek_as_global(p)"]


@dataclass(frozen=True)
class Update:
    name: str
    call: str  # on the reference `r`, with the operand `v`
    result: str  # the new value, from `old` and `v`
    fetches: bool = True


def updates_of(kind):
    swapped = [
        Update("exchange", "r.exchange(v)", "v"),
        Update("store", "r.store(v)", "v", fetches=False),
        Update("load", "r.load()", "old"),
        Update("compare_exchange", "testing::swap_by_comparing(r, v)", "v"),
        Update("fetch_update", "r.fetch_update([v](T) { return v; })", "v"),
        Update(
            "reading update",
            "r.fetch_update([&](T x) { return in.zero * peek(p) != 0 ? x : v; })",
            "v",
        ),
    ]
    if kind in WHOLE:
        return swapped
    if kind in VECTORS:
        return swapped + 5 * [Update("+=", "r += v", "added(old, v)", fetches=False)]
    names = ["add", "add", "sub", "mul", "min", "max"]
    names += ["fminimum", "fmaximum"] if kind in FLOATING else ["and", "or", "xor"]
    names += ["inc", "dec"] if kind in UNSIGNED else []
    updates = swapped + 3 * [Update("+=", "r += v", modelled("add"), fetches=False)]
    for name in names:
        updates.append(Update("fetch_" + name, f"r.fetch_{name}(v)", modelled(name)))
        updates.append(Update("store_" + name, f"r.store_{name}(v)", modelled(name), False))
    return updates


def modelled(name):
    prefix = "bit_" if name in ("and", "or", "xor") else ""
    return f"testing::model(testing::operation::{prefix}{name}, old, v)"


def expand(loop, statement, flush=""):
    """The loop, with `statement` in place of each @(key)."""
    first, *rest = loop.replace("$", flush).split("@(")
    for part in rest:
        key, tail = part.split(")", 1)
        start = f"const int k = {key}; SPARE cell* const p = data + k;"
        start = start if key else "const auto k = p - data;"
        first += f"{{ {start} SPARE const T v = in.operands[k]; {statement} }}{tail}"
    return first


class Case:
    """One draw. All updates of a cell have one operand, so no result depends on their order."""

    def __init__(self, name, rng, separate):
        self.name = name
        self.call = rng.choice(["inlined", "not inlined", "pointer"] + separate * ["other file"])
        self.parameter = rng.choice(list(PARAMETERS))
        self.accumulates = rng.random() < 0.12
        if self.accumulates:
            self.draw_accumulator(rng)
        else:
            self.draw_reference(rng)

    def draw_reference(self, rng):
        self.type = rng.choice(UNSIGNED + SIGNED + 2 * FLOATING + VECTORS + WHOLE)
        self.origin = rng.choice(PER_BLOCK + PER_THREAD)
        self.layout = rng.choice(["bare", "bare", "bare", "leading", "inner", "unlinked"])
        self.update = rng.choice(updates_of(self.type))
        walk = "chasing" if self.layout in ("leading", "inner") else "walking"
        self.loop = walk if rng.random() < 0.3 else rng.choice(list(LOOPS))
        scope = rng.choice(["device", "system"] + ["block"] * (self.origin in IN_BLOCK))
        access = rng.choice(REFERENCES + (VIEWS if self.layout == "bare" else []))
        access = access.format(cell=self.cell, scope="atomspan::thread_scope::" + scope)
        # nvcc miscompiles a user's own test of the space in a chase, with or without atomspan.
        neighbour = rng.choice(NEIGHBOURS + ([] if self.loop == "chasing" else SPACE_TESTS))
        after = f"sum += in.zero * {neighbour};" if neighbour else ""
        if self.update.fetches:
            after = f"sum += mixed(old); if (same(old, in.start[k])) {{ {after} ++sum; }}"
        self.serial_after = "sum += mixed(old) + same(old, in.start[k]);" * self.update.fetches
        keep = "const T old = " * self.update.fetches
        self.body = expand(self.flow, f"const auto r = {access}; {keep}{self.update.call}; {after}")

    def draw_accumulator(self, rng):
        self.type = rng.choice(["std::uint8_t", "int", "long", "float", "double", "atomspan::half"])
        self.origin = rng.choice(PER_BLOCK)
        self.layout, self.serial_after = "bare", ""
        self.loop = rng.choice(["rounds", rng.choice(list(LOOPS))])
        op, name = rng.choice([("add", "add"), ("fmax", "max")])
        self.update = Update("accumulator " + op, "", modelled(name))
        # A thread that only leaves this function would miss the barrier of a flush.
        flush = "" if self.loop == "returning" else rng.choice(["sums.flush();", ""])
        self.body = (
            f"IN_BLOCK double storage[{rng.choice([1, 3, 8, 500])}];"
            f" atomspan::block_accumulator sums(storage, cells, atomspan::op::{op}); "
            + expand(self.flow, "sums[k].update(v);", flush)
            + flush
        )

    @property
    def flow(self):
        return {**LOOPS, **WALKS}[self.loop]

    @property
    def cell(self):
        return "(*p)" if self.layout == "bare" else "p->value"

    def within_namespace(self, text):
        cell = "T" if self.layout == "bare" else f"{self.layout}<T>"
        return f"namespace {self.name} {{\nusing T = {self.type};\nusing cell = {cell};\n{text}}}\n"

    def signature(self):
        return f"checksum work({PARAMETERS[self.parameter][0]}, SPARE inputs<T> in, SPARE int id)"

    def definition(self):
        kind = "ATOMSPAN_FUNCTION" if self.call == "inlined" else "OUT_OF_LINE"
        start = f"checksum sum = 0; {PARAMETERS[self.parameter][1]}"
        body = f"#if HAS_16_BYTES\n{self.body}\n#endif" if self.type in SIXTEEN_BYTES else self.body
        text = f"{kind} {self.signature()} {{\n{start}\n{body}\nreturn sum;\n}}\n"
        return self.within_namespace(text)

    def test(self):
        callee = "opaquely(&work, in.zero)" if self.call == "pointer" else "work"
        step = f"SPARE const T old = {self.cell}; {self.cell} = {self.update.result};"
        step += self.serial_after
        parts = [self.type, self.update.name, self.layout, self.origin, self.call, self.loop]
        suite = ' * doctest::test_suite("16 bytes")' * (self.type in SIXTEEN_BYTES)
        return self.within_namespace(f"""\
{f"OUT_OF_LINE {self.signature()};" if self.call == "other file" else ""}
struct shape {{
  ATOMSPAN_FUNCTION static checksum run(cell* data, inputs<T> in, int id) {{
    return {callee}({PARAMETERS[self.parameter][2]}, in, id);
  }}
  static checksum serially(cell* data, inputs<T> in, SPARE int id) {{
    checksum sum = 0;
    {expand(self.flow.replace("ROLLED ", ""), step)}
    return sum;
  }}
}};
TEST_CASE("{self.name}: {", ".join(parts)}"{suite}) {{
  check_kernel<shape, T, cell, origin::{self.origin}>();
}}
""")


def sources(seed, count, separate, files):
    rng = random.Random(seed)
    texts = files * ['#include "tests/kernels/harness.hpp"\nusing namespace generated;\n']
    for number in range(count):
        case = Case(f"case{number}", rng, separate)
        texts[(number + (case.call == "other file")) % files] += case.definition()
        texts[number % files] += case.test()
    return texts


if __name__ == "__main__":
    seed, count, part, parts = map(int, sys.argv[1:5])
    print(sources(seed, count, "--rdc" in sys.argv, parts)[part])
