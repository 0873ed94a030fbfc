// C++26's synopsis of std::atomic_ref, member by member. interop.hpp is not included on purpose.
#include <atomic>
#include <type_traits>

#include <atomspan/half.hpp>

#include "tests/support/expect.hpp"

using namespace atomspan;
using namespace testing;

namespace {

using std::same_as;
template <class T>
using ref = device_atomic_ref<T>;

enum class colour { red, green };
struct alignas(4) pair16 {
  short a, b;
};

// clang-format off
template <class R, class T>
concept reads = requires(const R r, T v, std::memory_order o) {
  requires same_as<typename R::value_type, T>;
  requires R::required_alignment == alignof(T) && R::is_always_lock_free;
  { r.is_lock_free() } noexcept -> same_as<bool>;
  { r.load() } noexcept -> same_as<T>;
  { r.load(o) } noexcept -> same_as<T>;
  { r.operator T() } noexcept;
  { r.wait(v) } noexcept -> same_as<void>;
  { r.wait(v, o) } noexcept;
  { r.address() } noexcept -> std::convertible_to<const volatile void*>;
  requires std::is_nothrow_copy_constructible_v<R> && !std::is_copy_assignable_v<R>;
};

template <class R, class T>
concept writes = requires(const R r, T v, std::memory_order o) {
  { r.store(v) } noexcept -> same_as<void>;
  { r.store(v, o) } noexcept;
  { r = v } noexcept -> same_as<T>;
  { r.exchange(v) } noexcept -> same_as<T>;
  { r.exchange(v, o) } noexcept;
  { r.compare_exchange_weak(v, v) } noexcept -> same_as<bool>;
  { r.compare_exchange_weak(v, v, o) } noexcept;
  { r.compare_exchange_weak(v, v, o, o) } noexcept -> same_as<bool>;
  { r.compare_exchange_strong(v, v) } noexcept -> same_as<bool>;
  { r.compare_exchange_strong(v, v, o) } noexcept;
  { r.compare_exchange_strong(v, v, o, o) } noexcept -> same_as<bool>;
  { r.notify_one() } noexcept -> same_as<void>;
  { r.notify_all() } noexcept -> same_as<void>;
};

#define HAS_UPDATE(name, operand)                            \
  { r.fetch_##name(operand) } noexcept -> same_as<T>;        \
  { r.fetch_##name(operand, o) } noexcept;                   \
  { r.store_##name(operand) } noexcept -> same_as<void>;     \
  { r.store_##name(operand, o) } noexcept

template <class R, class T, class Difference>
concept computes = requires(const R r, T v, Difference d, std::memory_order o) {
  requires same_as<typename R::difference_type, Difference>;
  HAS_UPDATE(add, d); HAS_UPDATE(sub, d); HAS_UPDATE(max, v); HAS_UPDATE(min, v);
  { r += d } noexcept -> same_as<T>;
  { r -= d } noexcept -> same_as<T>;
  { ++r } noexcept -> same_as<T>;
  { --r } noexcept -> same_as<T>;
  { r++ } noexcept -> same_as<T>;
  { r-- } noexcept -> same_as<T>;
};

template <class R, class T>
concept masks = requires(const R r, T v, std::memory_order o) {
  HAS_UPDATE(and, v); HAS_UPDATE(or, v); HAS_UPDATE(xor, v);
  { r &= v } noexcept -> same_as<T>;
  { r |= v } noexcept -> same_as<T>;
  { r ^= v } noexcept -> same_as<T>;
};

template <class R, class T>
concept orders_nans = requires(const R r, T v, std::memory_order o) {
  HAS_UPDATE(fmaximum, v); HAS_UPDATE(fminimum, v); HAS_UPDATE(fmaximum_num, v); HAS_UPDATE(fminimum_num, v);
};

template <class R, class T>
concept writes_anything =
    requires(R r, T v) { r.store(v); } || requires(R r, T v) { r = v; } ||
    requires(R r, T v) { r.exchange(v); } || requires(R r, T v) { r.compare_exchange_weak(v, v); } ||
    requires(R r) { r.notify_one(); } || requires(R r) { r.fetch_add(1); } ||
    requires(R r) { r += 1; } || requires(R r) { ++r; } || requires(R r) { r--; } ||
    requires(R r, T v) { r.store_max(v); } || requires(R r, T (&f)(T)) { r.fetch_update(f); };

template <class R> concept has_difference = requires { typename R::difference_type; };
// clang-format on

/// A lone reference, a volatile one, and each kind of element of a view.
template <class T, template <class> class Holds>
constexpr bool in_every_form =
    Holds<ref<T>>::value && Holds<ref<volatile T>>::value &&
    Holds<decltype(atomic_span<T>()[0])>::value &&
    Holds<decltype(with_bounds<bounds::drop>(atomic_span<T>())[0])>::value;

template <class R, class T = typename R::value_type>
concept whole = reads<R, T> && writes<R, T>;

template <class R, class T = typename R::value_type>
concept number = whole<R> && computes<R, T, T>;

template <class R>
struct integral : std::bool_constant<number<R> && masks<R, typename R::value_type>> {};
template <class R>
struct floating : std::bool_constant<number<R> && orders_nans<R, typename R::value_type>> {};
template <class R>
struct pointer
    : std::bool_constant<whole<R> && computes<R, typename R::value_type, std::ptrdiff_t>> {};
template <class R>
struct generic : std::bool_constant<whole<R> && !has_difference<R>> {};

static_assert(in_every_form<char, integral> && in_every_form<unsigned short, integral> &&
              in_every_form<int, integral> && in_every_form<char8_t, integral> &&
              in_every_form<wchar_t, integral> && in_every_form<unsigned long, integral>);
static_assert(in_every_form<float, floating> && in_every_form<double, floating>);
static_assert(in_every_form<int*, pointer> && in_every_form<const double*, pointer>);
static_assert(in_every_form<bool, generic> && in_every_form<colour, generic> &&
              in_every_form<pair16, generic> && in_every_form<void*, generic> &&
              in_every_form<void (*)(), generic>);

template <class T>
concept only_reads = reads<ref<const T>, T> && reads<ref<const volatile T>, T> &&
                     !writes_anything<ref<const T>, T> && writes_anything<ref<T>, T>;
static_assert(only_reads<int> && only_reads<float> && only_reads<int*> && only_reads<pair16>);
static_assert(has_difference<ref<const int>> && !has_difference<ref<half2>>);

// The constructors.
static_assert(std::is_nothrow_constructible_v<ref<int>, int&> &&
              !std::is_convertible_v<int&, ref<int>>);
static_assert(!std::is_constructible_v<ref<const int>, int> &&
              !std::is_constructible_v<ref<int>, volatile int&>);
static_assert(std::is_nothrow_convertible_v<ref<int>, ref<const int>> &&
              std::is_nothrow_convertible_v<ref<int>, ref<const volatile int>> &&
              std::is_nothrow_convertible_v<decltype(atomic_span<int>()[0]), ref<const int>>);
static_assert(!std::is_constructible_v<ref<int>, ref<const int>> &&
              !std::is_constructible_v<ref<const long>, ref<int>> &&
              !std::is_convertible_v<relaxed_ref<int>, ref<const int>>);
static_assert(
    same_as<decltype(device_atomic_ref(std::declval<volatile int&>())), ref<volatile int>>);

ATOMSPAN_HOST_DEVICE int peek(ref<const int> cell) { return cell.load(std::memory_order_acquire); }

}  // namespace

TEST_CASE("a reference converts to one that only reads") {
  check_in_each_place<int>(BODY(device_span<int> cells, tally & checks) {
    const auto writer = make_ref(cells[1]);
    writer.store(7, std::memory_order_release);
    EXPECT(peek(writer) == 7 && peek(atomic_view(cells)[1]) == 7 && writer.is_lock_free());
    EXPECT(ref<const int>(writer).address() == &cells[1]);
  });
}

TEST_CASE_TEMPLATE("a volatile object is updated as any other", T, std::uint8_t, long, float) {
  check_in_each_place<T>(BODY(device_span<T> cells, tally & checks) {
    const device_span<volatile T> changing = cells;
    const auto cell = make_ref(changing[1]);
    T expected = 5;
    EXPECT((cell = 2) == 2 && (cell += 3) == 5 && cell.compare_exchange_strong(expected, 6));
    EXPECT(relaxed_view(changing)[1].fetch_max(9) == 6 && cell.load() == 9 && cells[0] == 0);
  });
}

TEST_CASE_TEMPLATE("floats count up and down", T, float, double, half, bfloat16) {
  check_in_each_place<T>(BODY(device_span<T> cells, tally & checks) {
    const auto cell = relaxed_view(cells)[1];
    cell = T(0.5F);
    EXPECT(static_cast<float>(cell++) == 0.5F && static_cast<float>(++cell) == 2.5F);
    EXPECT(static_cast<float>(cell--) == 2.5F && static_cast<float>(--make_ref(cells[1])) == 0.5F);
  });
}
