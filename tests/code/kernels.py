"""Writes one small kernel for each case. They need no vendor header."""

from dataclasses import dataclass

from tests.code.table import VECTORS, Row

CHECKED = """
KERNEL checked(device_span<const signed char> bytes, device_span<unsigned long> bins) {
  relaxed_view<thread_scope::device>(bins)[bytes[LANE]] += 1;
}
KERNEL stencil(device_span<float, 2> out, strided_span<const float, 2> in, int i) {
  const int j = static_cast<int>(LANE);
  out(i, j) = in(i - 1, j) + in(i + 1, j) + in(i, j - 1) + in(i, j + 1);
}
"""
PRELUDE = """
#include <atomspan/atomspan.hpp>
using namespace atomspan;
#if defined(__HIP__)
#define KERNEL extern "C" __attribute__((global)) void
#define LANE __builtin_amdgcn_workitem_id_x()
#else
#define KERNEL extern "C" __global__ void
#define LANE threadIdx.x
#endif
extern __attribute__((shared, aligned(16))) char shared_bytes[];
namespace type {
using i8 = signed char; using u16 = unsigned short; using i32 = int; using u32 = unsigned;
using i64 = long long; using u64 = unsigned long long; using u128 = __uint128_t;
using pointer = double*; using f32 = float; using f64 = double;
using f16 = detail::binary16; using bf16 = detail::brain16;
struct alignas(4) half2 { f16 x, y; };
struct alignas(4) bfloat162 { bf16 x, y; };
struct alignas(8) float2 { float x, y; };
struct alignas(16) float4 { float x, y, z, w; };
}
"""
BOTH = "assume::device_memory | assume::no_subnormals"


@dataclass(frozen=True)
class Case:
    row: Row
    scope: str = "device"
    order: str = "relaxed"
    # "fetch" uses the result, "drop" ignores it, and "store" is the store_x form.
    form: str = "fetch"
    shared: bool = False
    assume: str = BOTH
    intrinsic: bool = False

    def __str__(self):
        return f"{self.row.type} {self.row.op}: " + str({**vars(self), "row": ""})

    @property
    def fetches(self):
        return self.form == "fetch" and self.row.type not in VECTORS

    def call(self):
        row = self.row
        if self.intrinsic:
            suffix = {"block": "_block", "device": "", "system": "_system"}[self.scope]
            return f"{row.intrinsic}{suffix}(cells + LANE, io[LANE])"
        stores = self.form == "store" or row.type in VECTORS
        member = row.op if row.op == "exchange" else ("store_" if stores else "fetch_") + row.op
        kind = f"device_span<type::{row.type}, 1, bounds::unchecked>"
        span = f"detail::view_access::make<{kind}>(cells, detail::row_major<1>{{n}})"
        view = f"relaxed_view<thread_scope::{self.scope}, {self.assume}>({span})"
        operand = "n + LANE" if row.type == "pointer" else "io[LANE]"
        return f"{view}[LANE].{member}({operand}, memory_order::{self.order})"

    def kernel(self, name):
        kind = "type::" + self.row.type
        cells = f"reinterpret_cast<{kind}*>(shared_bytes)" if self.shared else "global"
        result = "io[LANE] = " if self.fetches else ""
        return (
            f"KERNEL {name}({kind}* global, {kind}* io, index_t n) "
            f"{{ {kind}* const cells = {cells}; {result}{self.call()}; }}\n"
        )


def program(cases):
    return PRELUDE + "".join(case.kernel(f"k{number}") for number, case in enumerate(cases))
