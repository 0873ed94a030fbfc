// Also built with the GPU compiler's fast-math flag.
#include "tests/atomic/differential.hpp"
#include "tests/support/expect.hpp"

using namespace atomspan;
using namespace testing;

TEST_CASE_TEMPLATE("floating operations match the model", T, float, double, half, bfloat16) {
  check_against_model<T>();
}

TEST_CASE("a subnormal is not flushed") {
  const float tiny = 1e-40F;
  for (const place where : places()) {
    const auto cells = run_on<float>(
        where, {0, tiny, -0.0F}, 1, BODY(device_span<float> span, index_t) {
          const auto view = relaxed_view<thread_scope::device>(span);
          view[0] += tiny;
          view[1].store_add(0.0F);
          view[2].store_add(0.0F);
        });
    CHECK(bits_of(cells[0]) == 0x000116c2);
    CHECK(bits_of(cells[1]) == 0x000116c2);
    CHECK(bits_of(cells[2]) == 0);
  }
}

TEST_CASE_TEMPLATE("the add is not fused with the caller's multiply", T, float, double) {
  // (1 + e)^2 rounds to 1 + 2e, so only a fused add would leave e^2 behind.
  const T factor = 1 + std::numeric_limits<T>::epsilon();
  const T rounded = 1 + 2 * std::numeric_limits<T>::epsilon();
  for (const place where : places()) {
    const auto cells = run_on<T>(
        where, {-rounded, -rounded}, 1, BODY(device_span<T> span, index_t) {
          relaxed_view<thread_scope::device>(span)[0] += factor * factor;
          T own = span[1];
          make_ref(own) += factor * factor;
          span[1] = own;
        });
    CHECK(cells == std::vector<T>{0, 0});
  }
}

TEST_CASE("a lone half leaves the bits of a neighbouring NaN") {
  const auto nan = from_bits<half>(0x7d01);
  const auto one = from_bits<half>(0x3c00);
  for (const place where : places()) {
    const auto cells = run_on<half>(
        where, {nan, one, one, nan}, 2,
        BODY(device_span<half> span, index_t id) { make_relaxed_ref(span[1 + id]) += one; });
    CHECK(bits_of(cells[0]) == 0x7d01);
    CHECK(bits_of(cells[1]) == 0x4000);
    CHECK(bits_of(cells[2]) == 0x4000);
    CHECK(bits_of(cells[3]) == 0x7d01);
  }
}

TEST_CASE_TEMPLATE("a view pairs neither outside itself nor across a gap", T, half, bfloat16) {
  const T nan = from_bits<T>(format<T>::infinity + 1);
  const T zero = from_bits<T>(0x8000);
  const T one = format<T>::encode(1);
  const std::vector<T> before = {nan, zero, zero, zero, zero, nan, zero, nan, zero, nan};
  const std::vector<T> after = {nan, one, one, zero, one, nan, one, nan, one, nan};
  for (const place where : places()) {
    const auto cells = run_on(
        where, before, 1, BODY(device_span<T> span, index_t) {
          const auto inner = relaxed_view<thread_scope::device>(device_span(span.data() + 1, 4));
          inner[0] += one;
          inner.slice(range{none, none, -1})[0] += one;
          inner[1] += one;
          for (const auto each : relaxed_view(span.slice(range{6, none, 2}))) each += one;
        });
    for (std::size_t i = 0; i < cells.size(); ++i) CHECK(bits_of(cells[i]) == bits_of(after[i]));
  }
}
