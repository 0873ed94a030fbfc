"""Reads the SASS of every row of the table, for one architecture: nvidia.py NVCC sm_90 [CLANG]

A clang compiles in place of nvcc, with its toolkit.
"""

import itertools
import re
import sys
from dataclasses import replace

from tests.code import table
from tests.code.kernels import CHECKED, Case, program
from tests.support.tools import (
    INCLUDE,
    SCRATCH,
    SYSTEM_HEADERS,
    cuda_release,
    cuda_toolkit,
    finish,
    need,
    run,
    source,
)

nvcc, arch = need(sys.argv[1]), sys.argv[2]
clang = sys.argv[3:] and need(sys.argv[3])
cuobjdump = need("cuobjdump")
release = cuda_release(nvcc)


def all_cases():
    # Each row also takes two of the scope and order pairs in turn; three rows take them all.
    pairs = list(itertools.product(table.SCOPES, table.ORDERS))
    turns = itertools.cycle(pairs[::7] + pairs[1::7] + pairs[2::7] + pairs[3::7] + pairs[4::7])
    for row in table.ROWS:
        if not table.exists(row, arch) or (row.type == "u128" and release < (12, 4)):
            continue
        yield Case(row)
        yield Case(row, form="drop" if row.op == "exchange" else "store")
        everything = row.op == "add" and row.type in ("i8", "i32", "f32")
        for scope, order in pairs if everything else itertools.islice(turns, 2):
            if row.type not in table.VECTORS or order in ("relaxed", "release", "seq_cst"):
                yield Case(row, scope, order)
        if row.intrinsic and not clang:  # its intrinsics have system scope, and some are loops
            for case in (Case(row, form="drop"), Case(row, "block", shared=True)):
                yield from (case, replace(case, intrinsic=True))


def disassemble(text):
    cubin = SCRATCH / "kernels.cubin"
    command = [nvcc, f"-arch={arch}", "-cubin"]
    if clang:
        command = [clang, *SYSTEM_HEADERS, f"--cuda-path={cuda_toolkit(nvcc)}", "-O2"]
        command += [f"--cuda-gpu-arch={arch}", "--cuda-device-only", "-c"]
    run(*command, "-std=c++20", f"-I{INCLUDE}", "-o", cubin, source("kernels.cu", text))
    parts = re.split(r"Function : (\w+)", run(cuobjdump, "-sass", cubin))
    line = re.compile(r"/\*([0-9a-f]{4,})\*/\s+(@!?U?P\w+ )?([\w.]+)(.*?);")
    return {
        name: [
            (int(at, 16), opcode, guard + rest) for at, guard, opcode, rest in line.findall(body)
        ]
        for name, body in zip(parts[1::2], parts[2::2], strict=True)
    }


def opcodes(code, pattern):
    return [opcode for _, opcode, _ in code if re.match(pattern, opcode)]


def atomics(code):
    return opcodes(code, r"(ATOM|RED)[GS]?\.")


def successors(code):
    """For each instruction, the positions that may follow it. A call is taken to return."""
    position = {at: number for number, (at, _, _) in enumerate(code)}
    for number, (_, opcode, rest) in enumerate(code):
        target = re.findall(r"0x(\w+)", rest)
        jumps = [position[int(target[-1], 16)]] if opcode.startswith("BRA") else []
        ends = re.match(r"BRA$|EXIT|RET", opcode) and not re.search(r"P\w", rest)
        yield jumps + ([] if ends or number + 1 == len(code) else [number + 1])


def repeats(code, pattern):
    """Whether an instruction of this kind can lead back to itself."""
    following = list(successors(code))
    for start in (number for number, line in enumerate(code) if re.match(pattern, line[1])):
        reached, frontier = set(), following[start]
        while frontier:
            reached.update(frontier)
            frontier = {step for number in frontier for step in following[number]} - reached
        if start in reached:
            return True
    return False


def check_instructions(case, code):
    row, found = case.row, atomics(code)
    wanted = table.instruction(row, arch)
    count = 1
    if (wanted is None or release < (12, 1)) and row.type in ("float2", "float4"):
        wanted, count = table.F32_ROW.sass, int(row.type[-1])
    loops = wanted is None or row.form in ("top", "bits", "pair")
    scope = case.scope
    if row.type in ("i8", "u16", "f16", "bf16") or (wanted is None and row.type == "bfloat162"):
        scope = "system"  # the word's other bytes may be the host's
    reach = {"system": "SYS", "device": "GPU", "cluster": "GPU"}.get(scope, "(CTA|SM)")
    reduces = not case.fetches and row.form != "bits" and row.op != "exchange"
    prefix = r"REDG?" if reduces else "ATOMG"
    if wanted and "F16x2" in wanted and arch in ("sm_75", "sm_80"):
        prefix = "(ATOM|RED)G?"  # ptxas has only the generic form there
    if release < (13, 0) and row.type in ("i64", "u64") and row.op not in ("add", "sub"):
        prefix += "|ATOMG"  # that ptxas makes no reduction of these, for the intrinsic either
    native = [op for op in found if re.fullmatch(rf"({prefix})\.E\.{wanted}\.STRONG\.{reach}", op)]
    swaps = [op for op in found if re.fullmatch(rf"ATOMG\.E\.CAS(\.\d+)?\.STRONG\.{reach}", op)]
    enough = len(native) == count if not loops else bool(swaps) and bool(native or not wanted)
    if not enough or len(native) + (len(swaps) if loops else 0) != len(found):
        yield f"wanted {wanted or 'a loop'}, found {found}"


def check_fences(case, code):
    fences = opcodes(code, "MEMBAR|FENCE")
    invalidations = opcodes(code, "CCTL")
    wide = case.scope in ("cluster", "device", "system")
    if case.order == "relaxed" and (fences or invalidations):
        yield f"relaxed, but has {fences + invalidations}"
    strength = {"release": "(ALL|SC)", "acq_rel": "(ALL|SC)", "seq_cst": "SC"}.get(case.order)
    reach = "SYS" if case.scope == "system" else "GPU" if wide else "CTA"
    if strength and not opcodes(code, rf"MEMBAR\.{strength}\.{reach}"):
        yield f"no release fence among {fences}"
    if (
        case.order in ("acquire", "acq_rel", "seq_cst")
        and case.fetches
        and wide
        and not invalidations
    ):
        yield "no acquire"
    if case.scope != "system" and opcodes(code, r"MEMBAR\.\w+\.SYS"):
        yield f"a fence wider than its scope among {fences}"
    if repeats(code, "MEMBAR|CCTL"):
        yield "a fence inside the loop"


def check(case, code, twin):
    if opcodes(code, "LDL|STL"):
        yield "local memory traffic"
    yield from check_fences(case, code)
    # Hopper adds 64-bit integers in shared memory faster through a generic address.
    faster = (
        case.shared and (case.row.type, case.row.op) == ("u64", "add") and arch in table.HOPPER_ON
    )
    if faster and not opcodes(code, r"ATOM\.E\.ADD\.64"):
        yield f"no generic add among {atomics(code)}"
    if twin and not faster and atomics(code) != atomics(twin):
        yield f"{atomics(code)}, but the intrinsic has {atomics(twin)}"
    if not case.shared and opcodes(code, r"ATOMG\.E\.CAS") and not repeats(code, r"ATOMG\.E\.CAS"):
        yield "a swap outside any loop, or loops are not recognised"
    if not case.shared:
        yield from check_instructions(case, code)


def check_bounds_checks(kernels):
    for name in ("checked", "stencil"):
        code = kernels[name]
        # The fault function follows the kernel's own code, and only it may use the stack.
        own = min(
            int(re.search(r"0x(\w+)", rest)[1], 16) for _, op, rest in code if "CALL.REL" in op
        )
        code = [line for line in code if line[0] < own]
        if opcodes(code, "LDL|STL|MEMBAR|CALL.ABS"):
            yield f"{name}: spills, a fence, or a fault path that is not out of line"
        if name == "checked" and not re.fullmatch(r"REDG?\.E\.ADD\.64\S*", " ".join(atomics(code))):
            yield f"{name}: {atomics(code)}"


cases = list(dict.fromkeys(all_cases()))
kernels = disassemble(program(cases) + CHECKED)
code_of = {case: kernels[f"k{number}"] for number, case in enumerate(cases)}
problems = [
    f"{case}\n  {problem}"
    for case, code in code_of.items()
    if not case.intrinsic
    for problem in check(case, code, code_of.get(replace(case, intrinsic=True)))
]
finish(len(cases), problems + list(check_bounds_checks(kernels)))
