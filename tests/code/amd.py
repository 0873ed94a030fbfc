"""Reads the AMD code of every row of the table: amd.py TARGET CLANG..."""

import itertools
import re
import sys

from tests.code import table
from tests.code.kernels import BOTH, CHECKED, Case, program
from tests.support.tools import INCLUDE, SCRATCH, SYSTEM_HEADERS, attempt, finish, need, run, source

target, clang = sys.argv[1], need(*sys.argv[2:])
arch = table.SAME_AS.get(target, target)
major = int(run(clang, "-dumpversion").split(".")[0])
NOTHING = "assume::nothing"
INVALIDATE = r"buffer_(wbinvl1|inv|gl[01]_inv)|global_inv"
WRITE_BACK = r"buffer_wbl2|global_wb"
INTEGER_EXTREME = r"([su](min|max)(_x2)?|(min|max)_[iu]\d\d)"

EXTRA = (
    CHECKED
    + """
KERNEL constants(int* cells) {
  cells[0] = make_relaxed_ref(cells[LANE]).fetch_add(0);
  cells[1] = make_relaxed_ref(cells[LANE + 99]).fetch_sub(1);
}
KERNEL publish(int* flag, int value) {
  reinterpret_cast<int*>(shared_bytes)[LANE] = value;
  make_ref<thread_scope::device>(flag[LANE]).store(1, order::release);
}
#include <atomspan/exact_span.hpp>
KERNEL exact(exact_span<float> narrow, exact_span<double> wide, const double* terms) {
  narrow[LANE / 4] += static_cast<float>(terms[LANE]);
  wide[LANE / 4] += terms[LANE];
}
"""
)


def all_cases():
    for row in table.ROWS:
        if not table.exists(row, arch):
            continue
        yield Case(row, "system", assume=NOTHING)
        yield Case(row, "device", assume=NOTHING)
        yield Case(row, "system")
        yield Case(row, "system", shared=True, assume=NOTHING)
        if table.is_floating(row) and row.op == "add":
            yield Case(row, form="store")
            yield Case(row, form="store", assume=NOTHING)
            yield Case(row, assume="assume::device_memory")
        if (row.type, row.op) in (("i32", "or"), ("i8", "add")):
            for scope, order in itertools.product(table.SCOPES, ("acquire", "seq_cst")):
                yield Case(row, scope, order, assume=NOTHING)


def command_for(text):
    device = ["-x", "hip", "--cuda-device-only", f"--offload-arch={target}"]
    bare = ["-nogpuinc", "-nogpulib", *SYSTEM_HEADERS]
    if target.endswith("generic"):
        device.append("-mcode-object-version=6")
    return [clang, *device, *bare, "-std=c++20", "-O2", f"-I{INCLUDE}", source("kernels.hip", text)]


def compile_to_text(text, *flags):
    return run(*command_for(text), *flags, "-S", "-o-")


def kernels_in(listing):
    bodies = re.findall(r"^(\w+):\s+; @.*?\n(.*?)^\.Lfunc_end", listing, re.M | re.S)
    return {name: [line.strip() for line in body.splitlines()] for name, body in bodies}


def matching(code, pattern):
    return [line for line in code if re.match(pattern, line)]


def global_instruction(case):
    """What must be used, or None if only compare-and-swap may be."""
    row = case.row
    narrow = arch in table.NEVER_DROPS and case.scope != "system"
    if not (table.crosses_pcie(row) or narrow or case.assume != NOTHING):
        return None
    wanted = table.instruction(table.F32_ROW if row.type in ("float2", "float4") else row, arch)
    # gfx908's float adds give no result, and clang 20 lost the paired one.
    lost = wanted == "pk_add_f16" and major >= 20
    if arch == "gfx908" and table.is_floating(row) and (case.fetches or lost):
        wanted = None
    if arch == "gfx1100" and major == 15 and wanted == "add_f32" and case.fetches:
        wanted = None  # that clang crashes on it
    return wanted or (INTEGER_EXTREME if row.form == "bits" else None)


def check_global(case, code):
    row, wanted = case.row, global_instruction(case)
    lines = matching(code, r"(global|flat|buffer)_atomic")
    found = [line.split()[0].split("_atomic_")[1] for line in lines]
    native = [name for name in found if wanted and re.fullmatch(wanted, name)]
    # Rare operands and stored NaNs take these paths.
    tiny = (
        table.is_floating(row) and row.type in ("f32", "float2", "float4") and case.assume != BOTH
    )
    fallback = "cmpswap.*" if wanted is None or tiny or row.form in ("top", "pair") else ""
    if row.form == "bits" and wanted:
        fallback = "cmpswap.*|" + INTEGER_EXTREME
    others = [name for name in found if name not in native and not re.fullmatch(fallback, name)]
    single = len(found) == (int(row.type[-1]) if row.type in ("float2", "float4") else 1)
    if others or not found or (wanted and not native) or not (fallback or single):
        yield f"wanted {wanted or 'a loop'}, found {found}"
    if matching(code, "ds_(?!b?permute|swizzle)"):
        yield "the path for shared memory was not folded away"
    if case.scope == "system" and case.assume == NOTHING:
        mark = {"gfx942": "sc1", "gfx1200": "SCOPE_SYS"}.get(arch, "")
        if any(mark not in line for line in lines):
            yield f"not at system scope: {lines}"
    elif arch == "gfx1200" and case.scope == "device" and any("SCOPE_DEV" not in x for x in lines):
        yield f"not at device scope: {lines}"


def check_shared(case, code):
    row = case.row
    found = [line.split()[0] for line in matching(code, "ds_(?!read|load|write|store_|b?permute)")]
    if table.is_floating(row):
        adds = {
            "f64": ("gfx90a", "gfx942"),
            "f32": table.AMD,
            "float2": table.AMD,
            "float4": table.AMD,
        }
        native = row.form == "bits" or (
            row.op == "add" and arch in adds.get(row.type, table.NEVER_DROPS)
        )
    else:
        native = row.gcn is not None
    name = {"exchange": "(wr|store)xchg", "sub": "add"}.get(row.op, row.op)
    kind = r"b?f\d\d" if table.is_floating(row) else r"[iub]\d\d"
    wanted = f"ds_(pk_)?{name}(_num)?(_rtn)?_{kind}" if native else "ds_cmpst.*"
    if not any(re.fullmatch(wanted, op) for op in found) or matching(code, "(global|flat)_atomic"):
        yield f"wanted {wanted}, found {found}"


def check_order(case, code):
    if matching(code, "scratch_|buffer_(load|store)"):
        yield "private memory traffic"
    if case.order == "relaxed" and matching(code, f"{INVALIDATE}|{WRITE_BACK}"):
        yield "relaxed, but has a fence"
    wide = case.scope in ("cluster", "device", "system")
    if case.order != "relaxed" and wide and not matching(code, INVALIDATE):
        yield "no acquire"
    if case.order != "relaxed" and case.scope in ("thread", "warp") and matching(code, INVALIDATE):
        yield "a fence wider than its scope"


def check_cases(cases, kernels):
    for number, case in enumerate(cases):
        code = kernels[f"k{number}"]
        placed = check_shared if case.shared else check_global
        for problem in (*placed(case, code), *check_order(case, code)):
            yield f"{case}\n  {problem}"


def check_extras(listing, kernels):
    metadata = listing.split(".name:           checked")[0].rsplit(".args:", 1)[1]
    if "hostcall" in metadata or not matching(kernels["checked"], "s_trap"):
        yield "a bounds check must trap, and need no hostcall buffer"
    if matching(kernels["stencil"], "s_swappc|scratch_|buffer_(load|store)"):
        yield "a stencil's bounds checks call, or use the stack"
    found = [line.split()[0] for line in matching(kernels["constants"], "global_atomic")]
    if len(found) != 2 or not all("_add" in name for name in found):
        yield f"adds of constants became {found}"
    found = {line.split()[0] for line in matching(kernels["exact"], "(global|flat)_atomic")}
    if {name.split("_")[2] for name in found} != {"add", "swap"} or re.search(r"_f\d", str(found)):
        yield f"exact sums need more than PCIe carries: {found}"
    code = "\n".join(kernels["publish"])
    if not re.search(r"ds_(write|store).*(lgkmcnt\(0\)|dscnt 0x0).*global_store", code, re.S):
        yield "a release does not wait for a write to shared memory"


def check_scope_names():
    names = ["singlethread", "wavefront", "workgroup", "agent", "agent", ""]
    row = next(row for row in table.ROWS if (row.type, row.op) == ("i32", "add"))
    cases = [Case(row, scope, "acq_rel") for scope in table.SCOPES]
    bodies = compile_to_text(program(cases), "-emit-llvm").split("\ndefine ")[1:]
    for name, body in zip(names, bodies, strict=True):
        scopes = re.findall(
            r"^ +(?:fence|%\w+ = atomicrmw)(?:.*syncscope\(\"([\w-]+)\")?", body, re.M
        )
        # The fences, first and last, must cover every address space.
        reached = {scope.removesuffix("one-as").rstrip("-") for scope in scopes}
        if len(scopes) < 3 or reached != {name} or (scopes[0], scopes[-1]) != (name, name):
            yield f"scope {name!r} became {scopes}"


def check_refusal():
    """This clang would drop the scopes. A kernel with no atomics is none the worse for that."""
    compile_to_text(program([]) + "KERNEL plain(device_span<int> cells) { cells[LANE] = 1; }")
    for member in ("load", "store", "fetch_add", "fetch_mul"):
        call = f"make_relaxed_ref(*cell).{member}({'' if member == 'load' else 2})"
        text = program([]) + f"KERNEL one(int* cell) {{ {call}; }}"
        if "need clang 19" not in attempt(*command_for(text), "-S", "-o", SCRATCH / "o").stdout:
            yield f"{member} was not refused"


if arch == "gfx1200" and major < 19:
    finish(4, list(check_refusal()))

cases = list(all_cases())
# The flag must not make the defaults unsafe, nor may its absence cost an instruction.
unsafe = [
    case
    for case in cases
    if table.is_floating(case.row) and case.assume == NOTHING and not case.shared
]
listing = compile_to_text(program(cases) + EXTRA)
kernels = kernels_in(listing)
problems = [*check_cases(cases, kernels), *check_extras(listing, kernels), *check_scope_names()]
problems += check_cases(unsafe, kernels_in(compile_to_text(program(unsafe), "-munsafe-fp-atomics")))
finish(len(cases) + len(unsafe), problems)
