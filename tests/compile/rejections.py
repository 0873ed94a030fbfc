"""What must not compile, and what it must say. Each case has a twin that compiles.

rejections.py COMPILER
"""

import re
import sys

from tests.support.tools import INCLUDE, SCRATCH, attempt, finish, need, run, source

compiler = need(sys.argv[1])
is_nvcc = "nvcc" in sys.argv[1]
DELETED = "deleted"
READ_ONLY = "const_elements_cannot_be_updated"
NO_MATCH = (
    "no matching|no instance|cannot initialize|cannot convert|incompatible|no suitable|not allowed"
)

# Each is included where its word is used.
HEADERS = {"atomspan": "", "scatter": "scatter", "exact_sums": "exact_", "dlpack": "dlpack"}
PRELUDE = """using namespace atomspan;
struct managed { managed(); ~managed(); int value; };
struct three { char bytes[3]; };
struct padded { short a; char b; };
struct alignas(4) aligned_padded { short a; char b; };
struct alignas(4) filled { short a; char b; char spare; };
struct alignas(8) scored { float score; int index; };
struct alignas(8) waived { float score; int index; };
template <> inline constexpr bool atomspan::enable_atomic_value<waived> = true;
struct nothing {};
struct container { int* begin() const; };
struct too_wide { float value; };
template <> inline constexpr bool atomspan::enable_half<too_wide> = true;
struct tensor {
  struct { int device_type, device_id; } device;
  struct { int code, bits, lanes; } dtype;
  void* data;
  long ndim, *shape, *strides, byte_offset;
};
#if defined(__NVCC__)
#include <cuda_fp16.h>
using vendor_half = __half;
using vendor_half2 = __half2;
#else
struct vendor_half { operator float() const; unsigned short bits; };
struct alignas(4) vendor_half2 { vendor_half2(const vendor_half2&); vendor_half x, y; };
#endif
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
        READ_ONLY,
    )
    row, matrix = "any<device_span<int>>()", "any<device_span<int, 2>>()"
    for wrong in (f"{row}[1.0]", f"{row}(1.0F)", f"{matrix}(0, 0.5)", f"atomic_view({row})[1.0]"):
        yield f"{wrong};", f"{matrix}(0, 1);", "an_index_must_be_an_integer"
    for wrong in (
        f"{matrix}[0]",
        f"{matrix}(0)",
        f"{row}(0, 0)",
        f"atomic_view({matrix})(0, 0, 0)",
    ):
        yield f"{wrong};", f"{matrix}.row(0)[0];", "give_one_index_for_each_axis"
    # clang gives the reason in the note that follows.
    reason = "pass_plain_spans|call to deleted function 'scatter"
    for call in (
        "scatter_add(on_host, {}, {}, {})",
        "scatter_reduce(on_host, {}, {}, {}, op::add)",
    ):
        for wrong in ((row, row, "any<container>()"), (f"atomic_view({row})", row, 1)):
            yield call.format(*wrong) + ";", call.format(row, row, 1) + ";", reason
    element = "atomic_view(any<device_span<const int>>())[0]"
    for update in ("{} += 1", "{} = 1", "++{}", "{}--", "{}.store_max(1)", "{}.fetch_update(0)"):
        yield update.format(element) + ";", f"{element}.load();", READ_ONLY
    for update in (".fetch_add(1.0F)", " += any<vendor_half>()", "++"):
        ref = "make_ref(any<vendor_half>())"
        yield f"{ref}{update};", f"{ref}.exchange(any<vendor_half>());", "include_atomspan_half_hpp"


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
    unsupported("volatile __int128_t", "volatile int", "drop the volatile"),
    unsupported("nothing", "filled", "give it a member"),
    unsupported("vendor_half2", "vendor_half", "include <atomspan/half.hpp>"),
    unsupported("_Float16", "vendor_half", "specialise atomspan::enable_half<T>"),
    ("make_ref(any<too_wide>());", "make_ref(any<waived>());", "a type of two bytes"),
    (
        f"scatter_add(on_host, any<device_span<float>>(), {ROW}, any<device_span<vendor_half>>());",
        f"scatter_add(on_host, any<device_span<float>>(), {ROW}, any<device_span<float>>());",
        "16-bit float of unknown format",
    ),
    (
        "from_dlpack<device_span<filled>>(on_host, any<tensor>());",
        "from_dlpack<device_span<int>>(on_host, any<tensor>());",
        "DLPack has no type",
    ),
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
        "without loss",
    ),
    *(
        (
            f"scatter_add(on_host, any<device_span<{out}>>(), {ROW}, any<device_span<{wrong}>>());",
            f"scatter_add(on_host, any<device_span<{out}>>(), {ROW}, any<device_span<{right}>>());",
            rule,
        )
        for out, wrong, right, rule in [
            ("float", "int", "short", "without loss"),
            ("unsigned", "short", "bool", "without loss"),
            ("float", "float, 2", "float", "higher rank"),
        ]
    ),
    (
        f"scatter_reduce(on_host, {ROW}, {ROW}, 1, op::mean);",
        f"scatter_reduce(on_host, {ROW}, {ROW}, 1, op::assign);",
        "suits the type",
    ),
    (
        "scatter_add(on_host, any<device_span<int, 3>>(), any<device_span<int, 2>>(), 1);",
        "scatter_add(on_host, any<device_span<int, 2>>(), any<device_span<int, 2>>(), 1);",
        "indices are a span of integers",
    ),
    (
        f"scatter_arg_max(on_host, {ROW}, {ROW}, {ROW}, {ROW});",
        f"scatter_arg_max(on_host, {ROW}, any<device_span<std::int64_t>>(), {ROW}, {ROW});",
        "positions are a writable span",
    ),
    ("exact_span<int> s;", "exact_span<float> s;", "of float or double"),
    (
        "exact_span<float, 1, fixed_range{20, -40}> s;",
        "exact_span<float, 1, fixed_range{-40, 20}> s;",
        "needs low < high",
    ),
    (
        "any<exact_sums<float>>().round_into(any<device_span<double>>());",
        "any<exact_sums<float>>().round_into(any<device_span<float>>());",
        "of the sums' type and rank",
    ),
    (
        f"block_accumulator({ROW}, any<exact_span<float>>(), op::maximum);",
        f"block_accumulator({ROW}, any<exact_span<float>>(), op::add);",
        "takes op::add",
    ),
]


def compile_lines(statements):
    text = "".join(statements)
    headers = [name for name, word in HEADERS.items() if word in text]
    prelude = "".join(f"#include <atomspan/{name}.hpp>\n" for name in headers) + PRELUDE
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
    twins = compile_lines([right for _, right, _ in (*together, *ASSERTIONS)])
    if twins.returncode != 0:
        yield "a twin does not compile:\n" + twins.stdout
    output = compile_lines([wrong for wrong, _, _ in together]).stdout
    for line, (wrong, _, diagnostic) in enumerate(together, 1):
        first = re.search(rf"statements[:(]{line}[:)].*error.*", output)
        if not first or not re.search(diagnostic, first[0]):
            yield f"{wrong} should say {diagnostic!r}"
    for wrong, _, rule in ASSERTIONS:
        output = compile_lines([wrong]).stdout
        errors = re.findall(r"\berror\b.*", output.replace("1 error ", ""))
        messages = [error for error in errors if "atomspan: " in error]
        alone = len(errors) == 1 or "scatter" in wrong
        if len(messages) != 1 or rule not in messages[0] or not alone:
            yield f"{wrong} should say only {rule!r}:\n{output[:1500]}"


together = list(misuses())
finish(len(together) + len(ASSERTIONS), list(problems()))
