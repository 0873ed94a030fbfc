// What templated code relies on: the concepts, the types' names, and std::ranges.
#include <algorithm>
#include <ranges>
#include <vector>

#include <atomspan/fault_log.hpp>
#include <atomspan/scatter.hpp>

#include "tests/support/expect.hpp"

using namespace atomspan;
using namespace testing;

namespace {

using std::same_as;
using matrix = device_span<float, 2>;
using counters = atomic_span<int, 2>;
using strided_counters = strided_atomic_span<int, 2>;

template <class Span>
using watch_result = decltype(std::declval<fault_log&>().watch(Span{}));

struct owning : device_span<int> {};

static_assert(span_like<matrix> && span_like<const matrix&, float> && span_like<matrix, void, 2>);
static_assert(span_like<strided_span<const float, 2>, float, 2> &&
              span_like<watched_span<counters>, int, 2>);
static_assert(!span_like<matrix, double> && !span_like<matrix, float, 1> && !span_like<float*> &&
              !span_like<std::vector<float>> && !span_like<void>);

static_assert(atomic_ref_like<device_atomic_ref<int>> &&
              atomic_ref_like<const relaxed_ref<const int>&, int>);
static_assert(atomic_ref_like<decltype(counters()(0, 0)), int> &&
              atomic_ref_like<decltype(watched_span<counters>()(0, 0)), int>);
static_assert(!atomic_ref_like<device_atomic_ref<int>, long> && !atomic_ref_like<int&> &&
              !atomic_ref_like<counters>);

static_assert(same_as<watch_result<matrix>, watched_span<matrix>> &&
              same_as<watch_result<watched_span<counters>>, watched_span<const counters>>);
static_assert(
    same_as<decltype(atomic_view(watched_span<device_span<int, 2>>())), watched_span<counters>>);
static_assert(
    same_as<decltype(watched_span<counters>().transpose()), watched_span<strided_counters>>);
static_assert(same_as<decltype(counters().transpose()), strided_counters> &&
              same_as<decltype(strided_atomic_span(strided_span<int, 2>())), strided_counters> &&
              std::is_convertible_v<counters, strided_counters>);
static_assert(same_as<decltype(matrix().row(0)), device_span<float>> &&
              same_as<decltype(matrix().row(0).row(0)), float&> &&
              same_as<decltype(counters().row(0)), atomic_span<int>> &&
              same_as<decltype(strided_counters().row(0)), strided_atomic_span<int>>);
static_assert(same_as<decltype(matrix().subspan(0)), matrix> &&
              same_as<decltype(counters().last(0)), counters>);
static_assert(same_as<decltype(matrix().broadcast_to(1, 1, 1)), strided_span<const float, 3>>);

template <class... Span>
concept borrowed_views =
    ((std::ranges::view<Span> && std::ranges::borrowed_range<Span> &&
      std::ranges::sized_range<Span> && std::ranges::random_access_range<Span>) &&
     ...);
static_assert(borrowed_views<matrix, strided_span<const int>, counters, strided_counters,
                             watched_span<matrix>, watched_span<strided_counters>,
                             strided_span<int, 1, bounds::drop>>);
static_assert(span_like<owning> && !std::ranges::borrowed_range<owning> &&
              !std::ranges::view<owning>);

// clang-format off
template <class Span> concept shows_faults = requires(Span span) { span.faults(); };
template <class Span> concept skips_checks = requires { Span({}, nullptr, {{-5}}, {}); };
template <class... Arguments> concept scatters = requires(Arguments... each) { scatter_reduce(each...); };
// clang-format on
static_assert(!shows_faults<matrix> && !skips_checks<device_span<int>>);

using ints = device_span<int>;
using add = decltype(op::add);
static_assert(scatters<on_host_t, ints, ints, ints, add> &&
              scatters<on_host_t, strided_span<int>, ints, int, add>);
static_assert(!scatters<int, ints, ints, int, add> && !scatters<on_host_t, int*, ints, int, add> &&
              !scatters<on_host_t, atomic_span<int>, ints, int, add> &&
              !scatters<on_host_t, ints, watched_span<ints>, int, add> &&
              !scatters<on_host_t, ints, ints, std::vector<int>, add> &&
              !scatters<on_host_t, ints, ints, int, std::plus<>>);

ATOMSPAN_HOST_DEVICE int total(span_like<int, 2> auto m) {
  int sum = 0;
  for (index_t i = 0; i < m.extent(0); ++i) {
    for (const int value : m.row(i)) sum += value;
  }
  return sum;
}

ATOMSPAN_HOST_DEVICE void bump(const atomic_ref_like<int> auto& cell) { ++cell; }
ATOMSPAN_HOST_DEVICE void bump_reference(device_atomic_ref<int> cell) { ++cell; }
ATOMSPAN_HOST_DEVICE int peek(device_atomic_ref<const int> cell) { return cell; }

struct named_types {
  ATOMSPAN_HOST_DEVICE void operator()(index_t id) const {
    bump(watched(id, 0));
    bump_reference(watched(id, 1));
    bump(columns(2, id % 2));
    if (peek(watched(5, 5)) != 0) bump(columns(2, 0));
  }
  watched_span<counters> watched;
  strided_counters columns;
};

#if GPU_BUILD
__global__ void named_kernel(watched_span<counters> watched, strided_counters columns) {
  named_types{watched, columns}(threadIdx.x);
}
#endif

}  // namespace

TEST_CASE("one function serves every span, and one every reference") {
  check_in_each_place<int>(BODY(device_span<int> cells, tally & checks) {
    const auto m = cells.reshape(2, 4);
    bump(make_ref(cells[0]));
    bump(relaxed_view(m)(1, 1));
    bump(atomic_view(m.transpose())(-1, -1));
    EXPECT(total(m) == 3 && total(atomic_view(m).transpose()) == 3);
    EXPECT(total(m.row(1).broadcast_to(5, 4)) == 10);
  });
}

TEST_CASE("a kernel names its views, and a watched element converts to a reference") {
  const support::buffer<int> cells(6);
  const counters view(device_span(cells.data(), 2, 3));
  fault_log log;
#if GPU_BUILD
  named_kernel<<<1, 4>>>(log.watch(view), view.transpose());
#else
  support::launch(4, named_types{log.watch(view), view.transpose()});
#endif
  CHECK(log.count() == 8);
  CHECK(cells.read() == std::vector{1, 1, 2, 1, 1, 2});
  log.clear();
}

TEST_CASE("a temporary span goes through ranges") {
  int cells[2][3] = {{5, 4, 3}, {2, 1, 0}};
  CHECK(*std::ranges::min_element(device_span(cells).transpose()) == 0);
  CHECK(std::ranges::find(device_span(cells).row(1), 1) == &cells[1][1]);
  std::ranges::sort(with_bounds<bounds::drop>(device_span(cells)).slice(range{}, 0));
  CHECK(cells[0][0] == 2);
#if !defined(__clang__) || __clang_major__ > 15  // which cannot compile libstdc++'s adaptors
  CHECK(
      std::ranges::equal(std::views::take(device_span(cells).transpose() | std::views::reverse, 3),
                         std::vector{0, 3, 1}));
#endif
}
