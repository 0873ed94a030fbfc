// The operands and layouts that take a retry loop, each beside a peer, with the slow runs too.
#include <cuda/atomic>

#include <atomspan/atomspan.hpp>
#include <atomspan/half.hpp>

#include "benchmarks/updates.hpp"

using namespace atomspan;
using namespace bench;

namespace {

constexpr auto device = thread_scope::device;

/// A contender that does `statement` with `bins`, `key` and `value`.
#define UPDATE(T, statement) [=] __device__(device_span<T> bins, int key, T value) { statement; }

void print_row(const std::string& name, const char* beside, const contender& ours,
               const contender& peer) {
  const std::vector<timing> times = many_timings({ours, peer});
  std::printf("| %s | %.3g, %.3g | %s | %.3g, %.3g | %.2fx, %.2fx |\n", name.c_str(),
              times[0].median, times[0].slow, beside, times[1].median, times[1].slow,
              times[1].median / times[0].median, times[1].slow / times[0].slow);
  record_case(name, times[0], beside, times[1]);
}

std::string where(int count, int bins, key_pattern pattern) {
  const std::string into = bins == 1 ? "one address" : size_name(bins) + ", " + pattern.name;
  return ", " + size_name(count) + " into " + into;
}

void bytes() {
  using byte = std::uint8_t;
  using libcu = cuda::atomic_ref<byte, cuda::thread_scope_device>;
  const auto relaxed = UPDATE(byte, relaxed_view<device>(bins)[key] += value);
  for (const auto& [count, size] : {std::pair{1 << 24, 1 << 20}, {1 << 20, 256}, {4096, 16}}) {
    updates<byte> work(count, size, keys::uniform);
    print_row("u8 `+=`" + where(count, size, keys::uniform), "libcu++", work.by(relaxed),
              work.by(UPDATE(
                  byte, libcu(bins.data()[key]).fetch_add(value, cuda::memory_order_relaxed))));
  }
  updates<byte> work(1024, 4, keys::one_address);
  print_row("u8 `+=`" + where(1024, 1, {}), "`seq_cst`", work.by(relaxed),
            work.by(UPDATE(byte, atomic_view(bins)[key] += value)));
}

struct tiny {
  __device__ float operator()(std::uint64_t bits, int /*position*/) const {
    return static_cast<float>(1 + bits % 7) * 0x1p-110F;
  }
};

struct half_zeros {
  __device__ float operator()(std::uint64_t bits, int /*position*/) const {
    return static_cast<float>(bits % 2);
  }
};

/// Three in ten are tiny, and too small to change a sum of the others.
struct some_tiny {
  __device__ float operator()(std::uint64_t bits, int /*position*/) const {
    return bits % 10 < 3 ? 0x1p-110F : 1;
  }
};

void floats() {
  const auto store = UPDATE(float, relaxed_view<device>(bins)[key].store_add(value));
  const auto relaxed = UPDATE(float, relaxed_view<device>(bins)[key] += value);
  const auto ordered = UPDATE(float, atomic_view(bins)[key] += value);
  const auto row = [](const char* name, auto update, auto operand, int count, int size,
                      key_pattern pattern) {
    updates<float> work(count, size, pattern, operand);
    print_row(name + where(count, size, pattern), "`atomicAdd`", work.by(update),
              work.by(plain_add{}));
  };
  row("tiny `store_add`", store, tiny{}, 1 << 23, 1 << 18, keys::in_order);
  row("tiny `store_add`", store, tiny{}, 1 << 24, 1 << 20, keys::uniform);
  row("tiny `store_add`", store, tiny{}, 1 << 16, 1, keys::one_address);
  row("tiny `+=`", relaxed, tiny{}, 1 << 16, 1, keys::one_address);
  row("tiny default `+=`", ordered, tiny{}, 1 << 16, 1, keys::one_address);
  row("30% tiny, default `+=`", ordered, some_tiny{}, 1 << 22, 1, keys::one_address);
  row("half zeros, `store_add`", store, half_zeros{}, 1 << 24, 1 << 20, keys::uniform);
  row("half zeros, `+=`", relaxed, half_zeros{}, 1 << 22, 1, keys::one_address);
  row("half zeros, default `+=`", ordered, half_zeros{}, 1 << 22, 1, keys::one_address);
  row("half zeros, default `+=`", ordered, half_zeros{}, 1 << 22, 256, keys::uniform);
  row("half zeros, default `+=`", ordered, half_zeros{}, 1 << 24, 1 << 20, keys::uniform);
}

/// Each component is zero with this chance in ten, and the last one always if it is negative.
struct vectors {
  __device__ float4 operator()(std::uint64_t bits, int /*position*/) const {
    const auto part = [&](int i) {
      return static_cast<int>((bits >> 16 * i & 0xffff) % 10) < chance ? 0.0F : 1.0F;
    };
    return {part(0), part(1), part(2), chance < 0 ? 0 : part(3)};
  }
  int chance;
};

void zero_components() {
  const auto store = UPDATE(float4, relaxed_view<device>(bins)[key].store_add(value));
  for (const int size : {1 << 20, 256}) {
    updates<float4> full(1 << 24, size, keys::uniform, vectors{0});
    for (const auto& [name, chance] :
         {std::pair{"float4, last zero", -1}, {"float4, 10% zeros", 1}}) {
      updates<float4> work(1 << 24, size, keys::uniform, vectors{chance});
      print_row(name + where(1 << 24, size, keys::uniform), "no zeros", work.by(store),
                full.by(store));
    }
  }
}

/// A key is a position in an [N, 3] matrix, which may be held transposed.
template <class Matrix, bool Transposed = false>
struct matrix_add {
  __device__ void operator()(device_span<half> /*bins*/, int key, half value) const {
    const auto cells = relaxed_view<device>(matrix);
    (Transposed ? cells(key % 3, key / 3) : cells(key / 3, key % 3)) += value;
  }
  Matrix matrix;
};

void strided_halves() {
  using strided = strided_span<half, 2>;
  constexpr int rows = 170'000;
  updates<half> work(1 << 21, 3 * rows, keys::power_law);
  const device_span<half, 2> dense(work.bins().data(), rows, 3);
  const contender peer = work.by(matrix_add<device_span<half, 2>>{dense});
  print_row("f16 `+=`, [N, 3] as a `strided_span`", "`device_span`",
            work.by(matrix_add<strided>{dense}), peer);
  print_row("f16 `+=`, the same transposed", "`device_span`",
            work.by(matrix_add<strided, true>{dense.transpose()}), peer);
}

void print_table() {
  std::puts("\n| Update | atomspan | Beside | Its time | Speed-up |\n|---|---|---|---|---|");
  bytes();
  floats();
  zero_components();
  strided_halves();
}

}  // namespace

int main() { return run_program(print_table); }
