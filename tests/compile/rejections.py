"""What must not compile, and what it must say. Each case has a twin that compiles.

rejections.py COMPILER
"""

import re
import sys

from tests.support.tools import INCLUDE, SCRATCH, attempt, finish, need, run, source

compiler = need(sys.argv[1])
is_nvcc = "nvcc" in sys.argv[1]
DELETED = "deleted"
NO_MATCH = (
    "no matching|no instance|cannot initialize|cannot convert|incompatible|no suitable|not allowed"
)

PRELUDE = """#include <atomspan/scatter.hpp>
using namespace atomspan;
struct managed { managed(); ~managed(); int value; };
struct three { char bytes[3]; };
struct padded { short a; char b; };
struct alignas(4) aligned_padded { short a; char b; };
struct alignas(4) filled { short a; char b; char spare; };
struct alignas(8) scored { float score; int index; };
struct alignas(8) waived { float score; int index; };
template <> inline constexpr bool atomspan::enable_atomic_value<waived> = true;
template <class T> T& any();
"""


def misuses():
    """(wrong, right, diagnostic): errors at the call, which one compilation can show together."""
    for kind in ("int", "unsigned", "unsigned long", "unsigned long long", "float", "double"):
        ref = f"device_atomic_ref<{kind}>"
        good = f"{ref} r(any<{kind}>());"
        targets = [f"{kind}**", "managed", "char", "short", "long", "long long"]
        for target in targets:
            yield f"{ref} r(any<{target}>());", good, DELETED
        yield f"{ref} r(static_cast<{kind}>(1));", good, DELETED
        yield (
            f"{good} r.fetch_add(any<{kind}*>());",
            f"{good} r.fetch_add(1);",
            f"{DELETED}|{NO_MATCH}",
        )
        reader = f"device_atomic_ref<const {kind}>"
        for temporary in (f"static_cast<{kind}>(1)", "any<short>()"):
            yield f"{reader} r({temporary});", f"{reader} r(any<{kind}>());", DELETED
    yield "make_ref(any<int>()).fetch_add(0.5);", "make_ref(any<float>()).fetch_add(0.5F);", DELETED
    yield (
        "make_ref(any<const int>()).store(1);",
        "make_ref(any<const int>()).load();",
        f"constraint|{NO_MATCH}",
    )


def unsupported(kind, right, rule):
    return f"device_atomic_ref<{kind}> r(any<{kind}>());", f"make_ref(any<{right}>()).load();", rule


ROW = "any<device_span<int>>()"
RING = "any<device_span<int, 1, bounds::periodic>>()"
REF = "make_ref(any<int>())"
# These end in a static_assert, so each is compiled alone, and must give exactly one.
ASSERTIONS = [
    unsupported("three", "filled", "size of T must be"),
    unsupported("padded", "filled", "aligned to its size"),
    unsupported("aligned_padded", "filled", "no padding bits"),
    unsupported("long double", "double", "no padding bits"),
    unsupported("scored", "waived", "enable_atomic_value"),
    unsupported("managed", "managed*", "trivially copyable"),
    unsupported("volatile int", "int", "not volatile"),
    ("atomic_view(any<device_span<three>>());", f"atomic_view({ROW});", "size of T must be"),
    (f"{REF}.load(order::release);", f"{REF}.load(order::acquire);", "cannot release"),
    (
        f"{REF}.store_add(1, order::acq_rel);",
        f"{REF}.store_add(1, order::release);",
        "cannot acquire",
    ),
    (
        "make_ref<thread_scope::device, memory_order::acquire>(any<int>());",
        "make_ref<thread_scope::device, memory_order::acq_rel>(any<int>());",
        "default order",
    ),
    (f"{RING}[1U] = 0;", f"{RING}[as_index(1U)] = 0;", "no unsigned index"),
    (
        f"scatter_add(on_host, {ROW}, {ROW}, any<device_span<float>>());",
        f"scatter_add(on_host, {ROW}, {ROW}, {ROW});",
        "type and rank of its output",
    ),
]


def compile_lines(statements, header):
    prelude = PRELUDE.replace("scatter.hpp", header)
    body = "".join(f"void f{i}() {{ {text} }}\n" for i, text in enumerate(statements))
    path = source("case.cpp", f'{prelude}#line 1 "statements"\n{body}')
    if is_nvcc:
        mode = ["-x", "cu", "-ptx", "-o", SCRATCH / "case.ptx"]
    else:
        mode = [
            "-fsyntax-only",
            *(["-ferror-limit=0"] if "clang" in run(compiler, "--version") else []),
        ]
    return attempt(compiler, "-std=c++20", f"-I{INCLUDE}", *mode, path)


def problems():
    twins = compile_lines([right for _, right, _ in (*together, *ASSERTIONS)], "scatter.hpp")
    if twins.returncode != 0:
        yield "a twin does not compile:\n" + twins.stdout
    output = compile_lines([wrong for wrong, _, _ in together], "atomspan.hpp").stdout
    for line, (wrong, _, diagnostic) in enumerate(together, 1):
        if not re.search(rf"statements[:(]{line}[:)].*error.*({diagnostic})", output):
            yield f"{wrong} should say {diagnostic!r}"
    for wrong, _, rule in ASSERTIONS:
        output = compile_lines(
            [wrong], "scatter.hpp" if "scatter" in wrong else "atomspan.hpp"
        ).stdout
        errors = re.findall(r"\berror\b.*", output.replace("1 error ", ""))
        messages = [error for error in errors if "atomspan: " in error]
        alone = len(errors) == 1 or "scatter" in wrong
        if len(messages) != 1 or rule not in messages[0] or not alone:
            yield f"{wrong} should say only {rule!r}:\n{output[:1500]}"


together = list(misuses())
finish(len(together) + len(ASSERTIONS), list(problems()))
