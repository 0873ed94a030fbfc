// libcu++ as a second oracle, wherever both libraries define the result.
#include <doctest/doctest.h>

#include <cuda/atomic>

#include "tests/atomic/model.hpp"
#include "tests/support/places.hpp"

using namespace atomspan;
using namespace testing;

namespace {

template <class Ref, class T>
__host__ __device__ T common_fetch(operation which, const Ref& ref, T value) {
  if (which == operation::add) return ref.fetch_add(value);
  if (which == operation::sub) return ref.fetch_sub(value);
  if (which == operation::min) return ref.fetch_min(value);
  if (which == operation::max) return ref.fetch_max(value);
  if constexpr (atomic_integer<T>) {
    if (which == operation::bit_and) return ref.fetch_and(value);
    if (which == operation::bit_or) return ref.fetch_or(value);
    if (which == operation::bit_xor) return ref.fetch_xor(value);
  }
  return ref.exchange(value);
}

/// libcu++ flushes subnormals, and has no rule for NaN or the sign of zero.
template <class T>
bool both_define(T value) {
  if constexpr (atomic_floating<T>) return std::isinf(value) || std::abs(value) > T{0x1p-100};
  return true;
}

}  // namespace

TEST_CASE_TEMPLATE("libcu++ agrees", T, std::int8_t, std::uint16_t, int, unsigned, long long,
                   unsigned long, float, double) {
  std::vector<T> values = samples<T>();
  std::erase_if(values, [](T value) { return !both_define(value); });
  const support::buffer<T> given(values);
  const device_span operands(given.data(), given.size());
  const index_t count = given.size();
  using enum operation;
  for (const operation which :
       {exchange, add, sub, operation::min, operation::max, bit_and, bit_or, bit_xor}) {
    const std::vector<T> zeros(values.size() * values.size() * 4);
    const auto cells = run_on(
        place::global, zeros, count * count, BODY(device_span<T> span, index_t id) {
          const auto row = span.reshape(-1, 4).slice(id);
          row[0] = row[1] = operands[id / count];
          const T operand = operands[id % count];
          row[2] = common_fetch(which, device_atomic_ref<T, thread_scope::device>(row[0]), operand);
          row[3] =
              common_fetch(which, cuda::atomic_ref<T, cuda::thread_scope_device>(row[1]), operand);
        });
    std::size_t agreed = 0;
    while (agreed < cells.size() && identity_of(cells[agreed]) == identity_of(cells[agreed + 1]))
      agreed += 2;
    CAPTURE(which);
    CHECK(agreed == cells.size());
  }
}
