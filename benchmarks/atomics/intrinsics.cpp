// The operations that have an intrinsic.
#include "benchmarks/atomics/operations.hpp"

namespace bench {
namespace {

using i64 = long long;
using u64 = unsigned long long;

// clang-format off
template <class T> struct add_n : add<T> { __device__ static void intrinsic(T* p, T v) { atomicAdd(p, v); } };
template <class T> struct fetched_n : fetched_add<T> { __device__ static T intrinsic(T* p, T v) { return atomicAdd(p, v); } };
template <class T> struct sub_n : sub<T> { __device__ static void intrinsic(T* p, T v) { atomicAdd(p, 0 - v); } };
template <class T> struct and_n : bit_and<T> { __device__ static void intrinsic(T* p, T v) { atomicAnd(p, v); } };
template <class T> struct or_n : bit_or<T> { __device__ static void intrinsic(T* p, T v) { atomicOr(p, v); } };
template <class T> struct xor_n : bit_xor<T> { __device__ static void intrinsic(T* p, T v) { atomicXor(p, v); } };
template <class T> struct min_n : minimum<T> { __device__ static void intrinsic(T* p, T v) { atomicMin(p, v); } };
template <class T> struct max_n : maximum<T> { __device__ static void intrinsic(T* p, T v) { atomicMax(p, v); } };
template <class T> struct exchange_n : exchange<T> { __device__ static T intrinsic(T* p, T v) { return atomicExch(p, v); } };
template <class T> struct cas_n : compare_exchange<T> { __device__ static T intrinsic(T* p, T v) { return atomicCAS(p, T{}, v); } };
// clang-format on

struct increment : ours_alone<operation<unsigned>> {
  static unsigned operand(bits_t /*bits*/, int index) {
    return 1000U + static_cast<unsigned>(index);
  }
  static unsigned serial(unsigned a, unsigned limit) { return a >= limit ? 0 : a + 1; }
  __device__ static void ours(auto bins, int i, unsigned limit) { bins[i].fetch_inc(limit); }
  __device__ static void intrinsic(unsigned* p, unsigned limit) { atomicInc(p, limit); }
};

struct decrement : increment {
  static unsigned serial(unsigned a, unsigned limit) { return a == 0 || a > limit ? limit : a - 1; }
  __device__ static void ours(auto bins, int i, unsigned limit) { bins[i].fetch_dec(limit); }
  __device__ static void intrinsic(unsigned* p, unsigned limit) { atomicDec(p, limit); }
};

struct half_zero_add : add_n<float> {
  static float operand(bits_t bits, int index) {
    return bits >> 63 != 0 ? 0 : add_n::operand(bits, index);
  }
};

template <class T>
void integer_rows(const std::string& type, const std::vector<target>& level) {
  row<fetched_n<T>>(type + " add, fetched", level);
  row<sub_n<T>>(type + " sub", level);
  row<and_n<T>>(type + " and", level);
  row<or_n<T>>(type + " or", level);
  row<xor_n<T>>(type + " xor", level);
  row<min_n<T>>(type + " min", level);
  row<max_n<T>>(type + " max", level);
  row<exchange_n<T>>(type + " exchange", level);
  row<cas_n<T>>(type + " compare-exchange", level);
  row<load<T>>(type + " load", level);
  row<store<T>>(type + " store", level);
}

}  // namespace

void run_intrinsics() {
  const std::vector level = {as_intrinsic, as_fastest};
  const std::vector ahead = {as_intrinsic, as_fastest, target{peer::libcu, {1.25}}};
  start_table("Operations with an intrinsic");
  row<add_n<int>>("i32 add", ahead);
  integer_rows<int>("i32", level);
  row<min_n<unsigned>>("u32 min", level);
  row<max_n<unsigned>>("u32 max", level);
  row<increment>("u32 inc", level);
  row<decrement>("u32 dec", level);
  row<add_n<u64>>("u64 add", level);
  integer_rows<u64>("u64", level);
#if !defined(__HIP__)
  row<min_n<i64>>("i64 min", level);
  row<max_n<i64>>("i64 max", level);
#endif
  row<add_n<float>>("f32 add", ahead);
  row<fetched_n<float>>("f32 add, fetched", level);
  row<half_zero_add>("f32 add, half zeros", {{peer::intrinsic, {1, 1}}});
  row<exchange_n<float>>("f32 exchange", level);
  row<add_n<double>>("f64 add", level);
}

}  // namespace bench
