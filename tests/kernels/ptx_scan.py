"""Finds addresses that PTX converts to one space and uses in another."""

import re

STATEMENT = re.compile(r"^\s*([\w$]+):|(@!?%\w+\s+)?\b([a-z][\w.:]*)([^;{}\n]*(?:\{[^;]*)?);", re.M)
SPACE = re.compile(r"\.(global|shared|local)\b")


def operands_kept(opcode, registers):
    """The sources through which an address stays an address."""
    name = opcode.split(".")[0]
    if name == "mad":
        return registers[-1:]
    return registers[1:] if name in ("add", "mov", "selp", "cvt") else []


def misuses(function):
    """Follows every path, with the spaces that each register may then have been converted to."""
    statements = STATEMENT.findall(re.sub(r"//.*", "", function))
    labels = {label: at for at, (label, *_) in enumerate(statements) if label}
    known = {}
    pending = [(0, set())]
    while pending:
        start, state = pending.pop()
        for label, guard, opcode, rest in statements[start:]:
            if label:
                if label in known and state <= known[label]:
                    break
                state = known[label] = known.get(label, set()) | state
                continue
            registers = re.findall(r"%\w+", rest)
            if re.match(r"(ld|st|atom|red)\.", opcode):
                address = re.findall(r"\[(%\w+)", rest)
                wrong = {space for held, space in state if held in address}
                for space in sorted(wrong - set(SPACE.findall(opcode))):
                    yield f"a {space} address in {opcode}"
            if opcode.startswith("isspacep") and any(held == registers[1] for held, _ in state):
                yield f"a converted address in {opcode}"
            if opcode.startswith("bra"):
                pending.append((labels[rest.strip()], state))
            if re.match(r"(bra|ret|exit)\b", opcode) and not guard:
                break
            if re.match(r"\s*%", rest):
                sources = operands_kept(opcode, registers)
                spaces = {space for held, space in state if held in sources}
                if opcode.startswith("cvta.to."):
                    spaces = set(SPACE.findall(opcode))
                if opcode == "add.s64" and ", 0, " in rest:
                    spaces = {"local"}  # what nvcc makes of a shared pointer that it converts
                state = {pair for pair in state if guard or pair[0] != registers[0]}
                state |= {(registers[0], space) for space in spaces}


def scan(ptx):
    """The misuses in each function, by its name."""
    functions = re.findall(r"^[.\w ]*\.(?:entry|func)\b([^;{]*)\n\{\n(.*?)^\}$", ptx, re.M | re.S)
    return {
        re.search(r"([\w$]+)\(", head)[1]: sorted(set(misuses(body))) for head, body in functions
    }
