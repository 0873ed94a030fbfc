// What compiles and what does not, as far as a requires-expression can tell.
#include <complex>
#include <type_traits>

#include <atomspan/atomspan.hpp>
#include <atomspan/half.hpp>

#include "support/gpu.hpp"

using namespace atomspan;

namespace {

template <class T>
using ref = device_atomic_ref<T>;

// clang-format off
template <class T, class V = T> concept adds = requires(ref<T> r, V v) { r.fetch_add(v); };
template <class T, class V = T> concept stores = requires(ref<T> r, V v) { r.store(v); };
template <class T, class V = T> concept assigns = requires(ref<T> r, V v) { r = v; };
template <class T> concept loads = requires(ref<T> r) { r.load(); };
template <class T> concept masks = requires(ref<T> r) { r.fetch_and(1); };
template <class T> concept counts = requires(ref<T> r) { r.fetch_inc(1); };
template <class T> concept increments = requires(ref<T> r) { ++r; };
template <class T> concept has_nan_rules = requires(ref<T> r, T v) { r.fetch_fmaximum(v); };
template <class T> concept reduces = requires(ref<T> r, T v) { { r += v } -> std::same_as<void>; };
template <class T> concept returns_itself = requires(ref<T> r) { { r.fetch_add(1) } -> std::same_as<T>; };
template <class T> concept makes_ref = requires { make_ref(std::declval<T>()); };
// clang-format on

enum flag { off, on };
struct alignas(4) pair16 {
  short a, b;
};
struct loose {
  short a, b;
};

static_assert(sizeof(ref<double>) == sizeof(void*) && std::is_trivially_copyable_v<ref<char>>);
static_assert(!std::is_convertible_v<int&, ref<int>> && !std::is_copy_assignable_v<ref<int>>);
static_assert(ref<long>::is_always_lock_free && ref<long>::required_alignment == alignof(long));
static_assert(makes_ref<int&> && makes_ref<const int&> && !makes_ref<int> && !makes_ref<const int>);
static_assert(
    std::is_same_v<decltype(device_atomic_ref(std::declval<const int&>())), ref<const int>>);

static_assert(atomic_integer<char> && atomic_integer<__int128_t> && !atomic_integer<bool>);
static_assert(atomic_floating<half> && atomic_floating<const double> &&
              !atomic_floating<long double>);
static_assert(atomic_value<bool> && atomic_value<flag> && atomic_value<void*> &&
              atomic_value<pair16>);
static_assert(!atomic_value<loose> && !atomic_value<volatile __int128_t> && !atomic_value<int[2]>);
static_assert(atomic_vector<half2> && atomic_value<half2> && atomic_vector<bfloat162>);
static_assert(atomic_vector<std::complex<float>> && !atomic_value<std::complex<float>>);

static_assert(returns_itself<long> && returns_itself<long long> && returns_itself<unsigned long> &&
              returns_itself<unsigned long long> && returns_itself<signed char>);
static_assert(masks<int> && !masks<float> && !masks<bool> && !masks<int*>);
static_assert(counts<unsigned char> && !counts<int>);
static_assert(increments<int*> && !increments<void*> && increments<float> && !increments<flag>);
static_assert(!increments<const int> && !increments<const float> && !increments<half2>);
static_assert(has_nan_rules<half> && !has_nan_rules<int>);
static_assert(loads<const int> && !stores<const int> && !adds<const int> && !assigns<const int>);
static_assert(reduces<std::complex<double>> && !adds<std::complex<double>> &&
              !loads<std::complex<double>>);

static_assert(adds<unsigned long long, int> && adds<int, flag> && adds<int, bool> &&
              adds<int, ref<short>>);
static_assert(adds<double, int> && adds<float, half> && adds<int, std::integral_constant<int, 1>>);
static_assert(!adds<int, float> && !adds<int, half> && !adds<int, bfloat16> &&
              !adds<int, ref<float>>);
static_assert(!adds<long, int*> && !adds<float, float*> && !adds<int*, double> &&
              !adds<int, long double>);
static_assert(stores<bool, int> && !stores<bool, double> && !stores<bool, int*> &&
              !stores<bool, void (*)()>);
static_assert(assigns<int, short> && !assigns<int, double>);

}  // namespace
