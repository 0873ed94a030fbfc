// The operations that a peer emulates, and those of the 16-bit floats and vectors.
#include <atomspan/half.hpp>

#include "benchmarks/atomics/operations.hpp"

namespace bench {
namespace {

using atomspan::bfloat16;
using atomspan::half;
using atomspan::half2;

/// Steps of 1 and -1 keep every partial sum small enough to be exact.
template <class H>
struct narrow_add : ours_alone<operation<H>> {
  static H operand(bits_t bits, int /*index*/) { return H(bits % 2 == 0 ? 1.0F : -1.0F); }
  static H serial(H a, H b) { return H(static_cast<float>(a) + static_cast<float>(b)); }
  __device__ static void ours(auto bins, int i, H value) { bins[i] += value; }
#if !defined(__HIP__)
  __device__ static void intrinsic([[maybe_unused]] H* p, [[maybe_unused]] H value) {
    if constexpr (requires { atomicAdd(p, value); }) atomicAdd(p, value);
  }
#endif
};

struct lone_half_add : narrow_add<half> {
  __device__ static void ours(auto bins, int i, half value) {
    atomspan::make_relaxed_ref<thread_scope::device>(bins.span()[i]) += value;
  }
};

#if !defined(__HIP__)
struct half2_add : ours_alone<operation<half2>> {
  using lane = narrow_add<half>;
  static half2 operand(bits_t bits, int i) {
    return {lane::operand(bits, i), lane::operand(bits / 2, i)};
  }
  static half2 serial(half2 a, half2 b) { return {lane::serial(a.x, b.x), lane::serial(a.y, b.y)}; }
  __device__ static void ours(auto bins, int i, half2 value) { bins[i] += value; }
  __device__ static void intrinsic(half2* p, half2 value) { atomicAdd(p, value); }
};

struct wide_exchange : ours_alone<store<__uint128_t>> {
  __device__ static type ours([[maybe_unused]] auto bins, [[maybe_unused]] int i, type value) {
#if __CUDA_ARCH__ >= 900
    value = bins[i].exchange(value);
#endif
    return value;
  }
  __device__ static type intrinsic([[maybe_unused]] type* p, type value) {
#if __CUDA_ARCH__ >= 900 && defined(__NVCC__)
    value = atomicExch(p, value);
#endif
    return value;
  }
};
#endif

struct float4_add : ours_alone<operation<float4>> {
  static float4 operand(bits_t bits, int i) {
    const auto lane = [&](int k) { return add<float>::operand(bits >> 8 * k, i); };
    return {lane(0), lane(1), lane(2), lane(3)};
  }
  static float4 serial(float4 a, float4 b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
  __device__ static void ours(auto bins, int i, float4 value) { bins[i].store_add(value); }
  __device__ static void intrinsic(float4* p, float4 value) {
    atomicAdd(&p->x, value.x);
    atomicAdd(&p->y, value.y);
    atomicAdd(&p->z, value.z);
    atomicAdd(&p->w, value.w);
  }
};

/// libcu++ has no multiply, so it gets the loop that its user would write.
struct multiply : operation<unsigned> {
  static unsigned initial() { return 1; }
  static unsigned operand(bits_t bits, int /*index*/) { return static_cast<unsigned>(bits) | 1U; }
  static unsigned serial(unsigned a, unsigned b) { return a * b; }
  __device__ static void on_ref(const auto& ref, unsigned value, auto order) {
    if constexpr (requires { ref.fetch_mul(value); }) {
      ref.fetch_mul(value, order);
    } else {
      unsigned seen = ref.load(order);
      while (!ref.compare_exchange_weak(seen, seen * value, order)) {
      }
    }
  }
};

/// `or` alone soon fills every bin, and a peer's loop then never fails. Flags that are cleared
/// again keep changing. Each bit's last update clears it, whatever the order.
template <class T>
struct set_and_clear : bit_or<T> {
  static T serial(T stored, T /*bit*/) { return stored; }
  __device__ static void on_ref(const auto& ref, T bit, auto order) {
    ref.fetch_or(bit, order);
    ref.fetch_and(static_cast<T>(~bit), order);
  }
};

target ahead_of(peer which, double many, double few) {
  return {which, {many, few, 1 / 1.10, 1 / 1.10}};
}

template <class T>
void subword_rows(const std::string& type) {
  const target bitwise = ahead_of(peer::libcu, 2.5, 15);
  // These soon fill few bins, and the peer's loop then never retries.
  const target filling = sizeof(T) == 1 ? ahead_of(peer::libcu, 2.5, 0) : bitwise;
  row<bit_and<T>>(type + " and", {filling});
  row<bit_or<T>>(type + " or", {filling});
  row<set_and_clear<T>>(type + " or, then and", {bitwise});
  row<bit_xor<T>>(type + " xor", {bitwise});
  row<add<T>>(type + " add", {ahead_of(peer::libcu, sizeof(T) == 1 ? 1.2 : 1, 5)});
  row<maximum<T>>(type + " max", {as_fastest});
  row<exchange<T>>(type + " exchange", {as_fastest});
  row<compare_exchange<T>>(type + " compare-exchange", {as_fastest});
}

}  // namespace

void run_emulated() {
  start_table("Operations that a peer emulates");
  const target extremum = ahead_of(peer::libcu, 2, 5);
  row<minimum<float>>("f32 min", {extremum});
  row<maximum<float>>("f32 max", {extremum});
  row<minimum<double>>("f64 min", {extremum});
  row<maximum<double>>("f64 max", {extremum});
  subword_rows<std::uint8_t>("u8");
  subword_rows<std::uint16_t>("u16");
  row<multiply>("u32 mul", {as_fastest});
  row<narrow_add<half>>("f16 add, view", {ahead_of(peer::intrinsic, 2, 100)});
  row<lone_half_add>("f16 add, lone reference", {as_intrinsic});
  row<float4_add>("float4 add, beside four adds", {ahead_of(peer::intrinsic, 3, 3)});
#if !defined(__HIP__)
  row<half2_add>("half2 add", {as_intrinsic});
  if (support::gpu_properties().major >= 9) {
    // 256 global bins would take sums past what bfloat16 holds exactly.
    row<narrow_add<bfloat16>>("bf16 add, view", {as_intrinsic}, {many_bins, shared_bins});
    row<wide_exchange>("u128 exchange", {as_intrinsic});
  }
#endif
}

}  // namespace bench
