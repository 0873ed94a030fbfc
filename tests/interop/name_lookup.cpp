// The library neither looks into a user's namespace, nor lets their calls look into its own.
#include <doctest/doctest.h>

#include <atomspan/fault_log.hpp>
#include <atomspan/half.hpp>
#include <atomspan/interop.hpp>
#include <atomspan/scatter.hpp>

#include "support/buffer.hpp"
#include "support/launch.hpp"

namespace app {

struct alignas(4) rgba {
  unsigned char r, g, b, a;
};

/// A helper that happens to share its name with one of the library's.
ATOMSPAN_HOST_DEVICE inline unsigned to_word(const rgba& c) {
  return unsigned{c.r} << 24 | unsigned{c.g} << 16 | unsigned{c.b} << 8 | c.a;
}

// Looking up any name or operator by an argument completes the classes among its type's template
// arguments. This one cannot be completed, so every such look-up below is a build error.
struct incomplete;
template <class T>
struct holder {
  T held;
};
using trap = holder<incomplete>;

template <class Lane, class = trap>
struct alignas(2 * sizeof(Lane)) whole {
  Lane a, b;
};

template <class Lane, class = trap>
struct alignas(2 * sizeof(Lane)) vector {
  void operator&() const = delete;
  Lane x, y;
};

/// An index is read through its own conversion and unary plus, so these stand in for the trap.
struct proxy {
  ATOMSPAN_HOST_DEVICE operator int() const { return 1; }
};
void value_of(proxy) = delete;
void bound_or(proxy, atomspan::index_t) = delete;
void index_fault(proxy, int, atomspan::index_t) = delete;
template <atomspan::bounds>
void resolve(proxy, atomspan::index_t) = delete;

template <class = trap>
struct indices {
  using value_type = int;
  int items[2];
};

template <class T, class = trap>
struct keep {
  ATOMSPAN_HOST_DEVICE T operator()(T value) const { return value; }
};

template <class T, class = trap>
struct container {
  using iterator = T*;
  T* data() { return items; }
  int size() const { return 2; }
  T items[2];
};

}  // namespace app

namespace ATOMSPAN_NAMESPACE::detail {
void reaches_detail(const auto& /*anything*/);
}

namespace {

using atomspan::device_span;
using atomspan::index_t;

template <class T>
concept leaks = requires(const T& value) { reaches_detail(value); };

template <class... T>
concept sealed = (!leaks<T> && ...);

template <class Span>
concept sealed_span =
    sealed<Span, decltype(std::declval<Span>()[0]), decltype(std::declval<Span>().begin()),
           decltype(std::declval<Span>().transpose().begin())>;

template <class Span>
using watched = decltype(std::declval<atomspan::fault_log&>().watch(Span{}));

template <class T>
concept sealed_views =
    sealed_span<device_span<T>> && sealed_span<atomspan::atomic_span<T>> &&
    sealed_span<watched<device_span<T>>> && sealed_span<watched<atomspan::atomic_span<T>>>;

using accumulator =
    atomspan::block_accumulator<device_span<int>, std::remove_const_t<decltype(atomspan::op::add)>>;

static_assert(leaks<atomspan::detail::fault>);
static_assert(sealed_views<int> && sealed_views<atomspan::half> &&
              sealed_views<atomspan::bfloat162>);
static_assert(sealed<atomspan::device_atomic_ref<int>, accumulator,
                     decltype(std::declval<accumulator>()[0])>);
static_assert(
    sealed<decltype(atomspan::op::fmax), decltype(atomspan::op::exchange), decltype(atomspan::none),
           decltype(atomspan::as_index(0ULL)), decltype(atomspan::order::relaxed), atomspan::range,
           atomspan::fault_log, atomspan::on_host_t, atomspan::index_error>);

// Operators are called by name from here on, since their own syntax would spring the trap.

template <class T, class Ref>
ATOMSPAN_HOST_DEVICE void use_whole(const Ref& ref) {
  T seen = ref.load();
  ref.store(seen);
  ref.operator=(ref.exchange(seen));
  ref.compare_exchange_weak(seen, seen);
  ref.fetch_update(app::keep<T>{});
  if (ref.address() == nullptr) ref.wait(seen);
}

template <class T, class Ref>
ATOMSPAN_HOST_DEVICE void use_reference(const Ref& ref) {
  ::use_whole<T>(ref);
  if constexpr (atomspan::atomic_vector<T>) {
    ref.operator+=(T{});
    ref.store_sub(T{});
  } else if constexpr (std::is_pointer_v<T>) {
    ref.operator++();
    ref.operator--();
    ref.fetch_max(nullptr);
    ref.fetch_sub(app::proxy{});
    ref.operator++(0);
  }
}

template <class Span>
ATOMSPAN_HOST_DEVICE void use_span(const Span& span) {
  using T = typename Span::value_type;
  constexpr app::proxy one;
  const auto matrix = span.reshape(one, -1).transpose().slice(atomspan::range{0, 2, one});
  const auto ring = atomspan::with_bounds<atomspan::bounds::periodic>(matrix);
  if (!matrix.contains(app::indices<>{}) || !span.contains(one)) return;
  span[0] = static_cast<T>(ring(atomspan::as_index(one), one));
  ::use_reference<T>(atomspan::atomic_view(span)[one]);
  ::use_reference<T>(atomspan::relaxed_view(matrix)[app::indices<>{}]);
  ::use_reference<T>(atomspan::relaxed_view(matrix).slice(one).begin()[0]);
  span.subspan(one).first(one).last(one).row(0) =
      static_cast<T>(matrix.row(one).broadcast_to(one, one)(0, 0));
  ::use_reference<T>(
      atomspan::atomic_view(atomspan::with_bounds<atomspan::bounds::drop>(span))[one]);
  auto at = matrix.begin();
  at.operator++(0);
  at.operator--(0);
  at.operator-=(0);
  if (at.operator<=(at) && at.operator>=(at) && !at.operator>(at))
    span.slice(one) = static_cast<T>(at[0]);
}

// These name the types for the launcher, whose own calls would spring the trap.
struct narrow {
  using type = app::whole<char>;
};
struct wide {
  using type = app::whole<int>;
};
struct pointer {
  using type = app::whole<int>*;
};
struct floats {
  using type = app::vector<float>;
};

template <class Name>
struct use_everything {
  using T = typename Name::type;

  ATOMSPAN_HOST_DEVICE void operator()(index_t /*id*/) const {
    ::use_reference<T>(atomspan::make_ref(*plain.data()));
    ::use_reference<T>(atomspan::make_relaxed_ref(*plain.data()));
    ::use_span(plain);
    ::use_span(logged);
    if constexpr (atomspan::atomic_vector<T>) {
      double storage[4];
      const atomspan::block_accumulator sums(storage, logged, atomspan::op::add);
      sums[app::proxy{}].update(T{1, 2});
      sums[0].store_sub(T{1, 2});
      sums.flush();
    }
  }
  device_span<T> plain;
  decltype(std::declval<atomspan::fault_log&>().watch(plain)) logged;
};

template <class Name>
void use_type(float* memory) {
  atomspan::fault_log log;
  const device_span span(reinterpret_cast<typename Name::type*>(memory), 2);
  support::launch(1, use_everything<Name>{span, log.watch(span)});
  CHECK(log.count() == 0);
}

}  // namespace

TEST_CASE("a user's own to_word does not change what is stored") {
  const support::buffer<app::rgba> pixel(1);
  app::rgba* const cell = pixel.data();
  support::launch(1, BODY(index_t) { atomspan::make_ref(*cell).store({1, 2, 3, 4}); });
  CHECK(to_word(pixel.read()[0]) == 0x01020304);
}

TEST_CASE("no call looks into the namespace of a user's type") {
  const support::buffer<float> memory(4);
  use_type<narrow>(memory.data());
  use_type<wide>(memory.data());
  use_type<pointer>(memory.data());
  CHECK(memory.read() == std::vector<float>(4));
  use_type<floats>(memory.data());
  CHECK(memory.read() == std::vector<float>{-1, -2, 1, 2});

  app::container<app::whole<int>> pair{};
  CHECK(atomspan::to_std_span(atomspan::make_span(pair)).size() == 2);
}

TEST_CASE("nor does scatter") {
#if defined(__NVCC__)
  using tag =
      void;  // nvcc's own launch code applies & to each argument; hipcc checks these kernels
#else
  using tag = app::trap;
#endif
  using T = app::vector<float, tag>;
#if GPU_BUILD
  const atomspan::on_gpu where;
#else
  const auto where = atomspan::on_host;
#endif
  const support::buffer<float> given(std::vector<float>{1, 2, 3, 4});
  const support::buffer<float> sums(2);
  const support::buffer<int> zeros(2);
  const device_span out(reinterpret_cast<T*>(sums.data()), 1);
  const device_span values(reinterpret_cast<const T*>(given.data()), 2);
  const device_span picks(zeros.data(), 2);
  atomspan::scatter_add(where, out, picks, values);
  atomspan::scatter_add(where, out.reshape(1, 1), picks, T{10, 10});
  CHECK(sums.read() == std::vector<float>{24, 26});

  using Narrow = app::vector<atomspan::half, tag>;
  const support::buffer<atomspan::half> halves(2);
  atomspan::scatter_add(where, device_span(reinterpret_cast<Narrow*>(halves.data()), 1), picks,
                        Narrow{1.0F, 2.0F});
  CHECK(static_cast<float>(halves.read()[1]) == 4);
}
