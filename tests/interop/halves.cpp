// Any type works as a 16-bit float once it has opted in, even one that has nothing but its bits.
#include <doctest/doctest.h>

#include <atomspan/scatter.hpp>

#include "support/here.hpp"
#include "tests/support/expect.hpp"

struct own_half {
  unsigned short bits;
};
enum class own_bfloat16 : unsigned short {};
struct alignas(4) own_pair {
  own_half x, y;
};

template <>
inline constexpr bool atomspan::enable_half<own_half> = true;
template <>
inline constexpr bool atomspan::enable_bfloat16<own_bfloat16> = true;

// nvcc cannot generate code for a _Float16, whoever names it.
#if defined(__NVCC__)
#define AND_FLOAT16
#else
#define AND_FLOAT16 , _Float16
template <>
inline constexpr bool atomspan::enable_half<_Float16> = true;
#endif

using namespace atomspan;
using namespace testing;

static_assert(atomic_floating<own_half> && atomic_floating<const own_bfloat16> &&
              atomic_vector<own_pair>);

namespace {

/// By way of its bits, since these types need have no conversion.
template <class T>
ATOMSPAN_HOST_DEVICE T made_of(float value) {
  if constexpr (enable_half<T>) {
    return detail::bit_cast<T>(detail::binary16_from_bits(value));
  } else {
    return detail::bit_cast<T>(detail::brain16_from_bits(value));
  }
}

template <class T>
ATOMSPAN_HOST_DEVICE bool is(T got, float wanted) {
  return detail::to_word(got) == detail::to_word(made_of<T>(wanted));
}

template <class T>
struct updates {
  ATOMSPAN_HOST_DEVICE void operator()(device_span<T> cells, tally& checks) const {
    const auto ref = make_ref(cells[0]);
    EXPECT(is(ref += made_of<T>(1.5F), 1.5F));
    EXPECT(is(++ref, 2.5F));
    EXPECT(is(ref.fetch_mul(made_of<T>(-2)), 2.5F));
    EXPECT(is(ref.fetch_max(made_of<T>(-3)), -5));
    EXPECT(is(ref.load(), -3));
    const auto view = relaxed_view<thread_scope::device>(cells);
    view[-1].store_add(made_of<T>(0.25F));
    view[-2].store_sub(made_of<T>(7));
    EXPECT(is(view[7].load(), 0.25F) && is(view[6].load(), -7) && is(view[5].load(), 0));
  }
};

template <class T>
struct counting {
  ATOMSPAN_HOST_DEVICE void operator()(device_span<T> cells, index_t id) const {
    relaxed_view<thread_scope::device>(cells)[id % 3].store_add(made_of<T>(1));
  }
};

}  // namespace

TEST_CASE_TEMPLATE("references and views of a type that opts in", T, own_half,
                   own_bfloat16 AND_FLOAT16) {
  check_in_each_place<T>(updates<T>{});
  for (const T count : run_on(place::global, std::vector<T>(3), 600, counting<T>{}))
    CHECK(is(count, 200));
}

TEST_CASE_TEMPLATE("scatter of a type that opts in", T, own_half AND_FLOAT16) {
  // Added one by one, a half would stop at 2048.
  const support::buffer<int> keys(std::vector(4000, -1));
  const support::buffer<T> sums(2);
  scatter_add(support::here(), device_span(sums.data(), 2), device_span(keys.data(), keys.size()),
              made_of<T>(1));
  CHECK(is(sums.read()[0], 0));
  CHECK(is(sums.read()[1], 4000));
}

#if !defined(__NVCC__)
TEST_CASE("_Float16 is the compiler's own number") {
  _Float16 sum = 1;
  make_ref(sum) += static_cast<_Float16>(0.5F);
  CHECK(static_cast<float>(sum) == 1.5F);
}
#endif
