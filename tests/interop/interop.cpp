#include <doctest/doctest.h>

#include <array>
#include <vector>

#include <atomspan/interop.hpp>

#include "tests/support/expect.hpp"

#if defined(__NVCC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"  // in CUDA 12.0
#include <thrust/device_vector.h>
#pragma GCC diagnostic pop

#include <cuda/atomic>
#endif

using namespace atomspan;
using namespace testing;

namespace {
template <class T>
concept spannable = requires { make_span(std::declval<T>()); };

static_assert(spannable<std::vector<int>&> && spannable<const std::array<int, 2>&> &&
              spannable<std::span<int>>);
static_assert(!spannable<std::vector<int>> && !spannable<const std::vector<int>> &&
              !spannable<std::array<int, 2>>);

constexpr memory_order converted(auto order) { return detail::update_order(order).value; }

static_assert(converted(std::memory_order_relaxed) == memory_order::relaxed);
static_assert(converted(std::memory_order_consume) == memory_order::acquire);
static_assert(converted(std::memory_order_acquire) == memory_order::acquire);
static_assert(converted(std::memory_order_release) == memory_order::release);
static_assert(converted(std::memory_order_acq_rel) == memory_order::acq_rel);
static_assert(converted(std::memory_order_seq_cst) == memory_order::seq_cst);
}  // namespace

TEST_CASE("standard spans and containers") {
  std::vector<int> cells = {1, 2, 3, 4};
  const std::span<int> flat = to_std_span(make_span(cells).reshape(2, 2));
  CHECK(flat.size() == 4);
  CHECK(&make_span(flat)[-1] == &cells.back());
}

TEST_CASE("the standard's orders") {
  check_in_each_place<int>(BODY(device_span<int> cells, tally & checks) {
    const auto ref = make_ref(cells[0]);
    ref.store(1, std::memory_order_release);
    atomic_fence(std::memory_order_seq_cst);
    int expected = 1;
    EXPECT(ref.compare_exchange_weak(expected, 2, std::memory_order_acq_rel,
                                     std::memory_order_acquire));
    EXPECT(ref.load(std::memory_order_relaxed) == 2);
  });
}

#if defined(__NVCC__)
namespace {
static_assert(spannable<thrust::device_vector<int>&> && !spannable<thrust::device_vector<int>>);
static_assert(converted(cuda::memory_order_consume) == memory_order::acquire);
static_assert(converted(cuda::memory_order_release) == memory_order::release);
static_assert(converted(cuda::memory_order_seq_cst) == memory_order::seq_cst);

/// Written for libcu++.
template <class Ref>
__host__ __device__ int ported(int& cell) {
  Ref ref(cell);
  ref.store(3, cuda::memory_order_release);
  ref.fetch_max(7, cuda::memory_order_relaxed);
  // In CUDA 12.0, libcu++'s own reference cannot wait.
  constexpr bool waits = CUDART_VERSION >= 12010 || atomic_ref_like<Ref>;
  if constexpr (waits) ref.wait(3, cuda::memory_order_acquire);
  int expected = ref += 2;
  ref.compare_exchange_strong(expected, 10, cuda::memory_order_acq_rel, cuda::memory_order_relaxed);
  if constexpr (waits) ref.notify_all();
  return ref++;
}
}  // namespace

TEST_CASE("porting from libcu++ changes only the type") {
  check_in_each_place<int>(BODY(device_span<int> cells, tally & checks) {
    EXPECT(ported<cuda::atomic_ref<int, cuda::thread_scope_device>>(cells[0]) == 10);
    EXPECT(ported<device_atomic_ref<int, thread_scope::device>>(cells[1]) == 10 &&
           cells[0] == cells[1]);
  });
}

#if __has_include(<cuda/std/mdspan>)
TEST_CASE("libcu++'s spans") {
  check_in_each_place<int>(BODY(device_span<int> cells, tally & checks) {
    const device_span<int, 2> m =
        make_span(to_mdspan(make_span(to_cuda_span(cells)).reshape(2, 4)));
    const auto columns = to_mdspan(m.slice(range{}, range{1, none, 2}).transpose());
    EXPECT(&m(-1, -1) == &cells[7] && &columns(0, 1) == &cells[5] &&
           &make_span(columns)(-1, 0) == &cells[3]);
  });
  int row[3] = {};
  CHECK_THROWS_AS(to_mdspan(device_span(row).slice(range{none, none, -1})), shape_error);
}
#else
TEST_CASE("libcu++'s spans, which this toolkit lacks" * doctest::skip()) { FAIL("no mdspan"); }
#endif

TEST_CASE("a Thrust device vector") {
  thrust::device_vector<int> counts(3);
  const auto bins = relaxed_view(make_span(counts));
  support::launch(100, BODY(index_t) { bins[-1] += 1; });
  CHECK(int{counts[2]} == 100);
}
#endif
