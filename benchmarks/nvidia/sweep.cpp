// Hunts for cliffs: every type, operation and form of call, over operands, keys and sizes, beside
// the plain CUDA that a user would write. With an argument, it prints every case.
#include <array>

#include <atomspan/atomspan.hpp>
#include <atomspan/half.hpp>

#include "benchmarks/updates.hpp"

using namespace atomspan;
using namespace bench;

namespace {

bool prints_all = false;

enum class operation { add, multiply, maximum, bit_or };
enum class form { store, fetch, ordered };
constexpr std::array form_names = {"`store_x`", "relaxed `fetch_x`", "default `fetch_x`"};

template <operation Op, form Form>
struct ours {
  template <class T>
  __device__ void operator()(device_span<T> bins, int key, T value) const {
    if constexpr (Form == form::store) {
      const auto cell = relaxed_view<thread_scope::device>(bins)[key];
      if constexpr (Op == operation::add) cell.store_add(value);
      if constexpr (Op == operation::multiply) cell.store_mul(value);
      if constexpr (Op == operation::maximum) cell.store_max(value);
      if constexpr (Op == operation::bit_or) cell.store_or(value);
    } else if constexpr (Form == form::fetch) {
      fetch(relaxed_view<thread_scope::device>(bins)[key], value);
    } else {
      fetch(atomic_view(bins)[key], value);
    }
  }

  __device__ static void fetch(const auto& cell, auto value) {
    if constexpr (Op == operation::add) cell.fetch_add(value);
    if constexpr (Op == operation::multiply) cell.fetch_mul(value);
    if constexpr (Op == operation::maximum) cell.fetch_max(value);
    if constexpr (Op == operation::bit_or) cell.fetch_or(value);
  }
};

/// The intrinsic, or else a loop on the element's word that stops when nothing would change.
template <operation Op, class T>
struct plain {
  static constexpr bool has_intrinsic = Op == operation::add
                                            ? sizeof(T) > 1
                                            : Op != operation::multiply&& std::is_integral_v<T> &&
                                                  sizeof(T) >= 4;

  __device__ void operator()(device_span<T> bins, int key, T value) const {
    T* const cell = bins.data() + key;
    if constexpr (!has_intrinsic) {
      loop(cell, value);
    } else if constexpr (Op == operation::add) {
      atomicAdd(cell, value);
    } else if constexpr (Op == operation::maximum) {
      atomicMax(cell, value);
    } else {
      atomicOr(cell, value);
    }
  }

  __device__ static T combined(T stored, T value) {
    if constexpr (Op == operation::add) return static_cast<T>(stored + value);
    if constexpr (Op == operation::multiply) return static_cast<T>(stored * value);
    if constexpr (Op == operation::maximum) return stored < value ? value : stored;
    if constexpr (Op == operation::bit_or) return static_cast<T>(stored | value);
  }

  __device__ static void loop(T* cell, T value) {
    using bits = detail::word_t<T>;
    using word = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;
    const unsigned past = detail::misalignment(cell, sizeof(word));
    auto* const address = reinterpret_cast<word*>(reinterpret_cast<char*>(cell) - past);
    for (word seen = *address;;) {
      const auto held = static_cast<bits>(seen >> 8 * past);
      const word flips = held ^ detail::to_word(combined(detail::bit_cast<T>(held), value));
      if (flips == 0) return;
      const word found = atomicCAS(address, seen, seen ^ flips << 8 * past);
      if (found == seen) return;
      seen = found;
    }
  }
};

enum class values { steps, half_zeros, rising };
constexpr std::array value_names = {"small", "half zeros", "rising"};

template <operation Op, class T>
struct operands {
  __device__ T operator()(std::uint64_t bits, int position) const {
    if (kind == values::rising) return static_cast<T>(static_cast<float>(position) / scale);
    if (kind == values::half_zeros && bits / 2 % 2 == 0) return T{};
    // Products stay exact only with 1 and -1.
    return small_steps<T>{}(Op == operation::multiply ? bits % 2 : bits, position);
  }
  values kind;
  float scale;
};

/// Of one form's speed-ups.
struct summary {
  void take(double speedup, const std::string& name) {
    logarithms += std::log(speedup);
    ++cases;
    behind += speedup < 0.5 ? 1 : 0;
    if (speedup >= least) return;
    least = speedup;
    worst = name;
  }

  double logarithms = 0;
  double least = 1e30;
  int cases = 0;
  int behind = 0;
  std::string worst;
};

template <operation Op, class T>
void run_case(const std::string& update, std::array<summary, 3>& summaries, values kind,
              key_pattern pattern, int bins, int count) {
  // Narrow types would overflow on the positions themselves.
  const float scale = sizeof(T) < 4 ? static_cast<float>(count) / 250 : 1;
  updates<T> work(count, bins, pattern, operands<Op, T>{kind, scale});
  std::vector contenders = {work.by(ours<Op, form::store>{}), work.by(ours<Op, form::fetch>{}),
                            work.by(ours<Op, form::ordered>{}), work.by(plain<Op, T>{})};
  if (Op == operation::multiply) {
    for (contender& each : contenders) each.reset = [&] { work.fill(T{1}); };
  }
  const std::vector<timing> times = timings(contenders, 7, 2);
  const std::string name = std::string(value_names[static_cast<std::size_t>(kind)]) + ", " +
                           size_name(count) + " into " + size_name(bins) + " " + pattern.name;
  for (std::size_t i = 0; i < 3; ++i) {
    summaries[i].take(times[3].median / times[i].median, name);
    record_case(std::string(update).append(", ").append(form_names[i]).append(": ").append(name),
                times[i].median, "plain CUDA", times[3].median);
  }
  if (!prints_all) return;
  std::printf("%s: %.3g %.3g %.3g / %.3g\n", name.c_str(), times[0].median, times[1].median,
              times[2].median, times[3].median);
}

template <operation Op, class T>
void print_row(const char* name) {
  // A loop's time on a hot address grows as the square of the threads.
  const int crowd = plain<Op, T>::has_intrinsic && sizeof(T) > 2 ? 1 << 20 : 1 << 14;
  std::array<summary, 3> summaries;
  for (const values kind :
       {values::steps, Op == operation::maximum ? values::rising : values::half_zeros}) {
    for (const int count : {1 << 12, 1 << 22}) {
      for (const key_pattern pattern : {keys::uniform, keys::runs_of_8, keys::sequential}) {
        run_case<Op, T>(name, summaries, kind, pattern, 1 << 20, count);
      }
      run_case<Op, T>(name, summaries, kind, keys::uniform, 256, std::min(count, crowd));
      run_case<Op, T>(name, summaries, kind, keys::one_address, 4, std::min(count, crowd));
    }
  }
  std::printf("| %s |", name);
  for (const summary& form : summaries) {
    std::printf(" %.2fx, %.2fx", std::exp(form.logarithms / form.cases), form.least);
    if (form.behind > 0) std::printf(" (%s; %d in all)", form.worst.c_str(), form.behind);
    std::printf(" |");
  }
  std::puts("");
}

template <class T>
void print_rows(const std::string& type) {
  print_row<operation::add, T>((type + " add").c_str());
  print_row<operation::maximum, T>((type + " max").c_str());
  if constexpr (std::is_integral_v<T>) print_row<operation::bit_or, T>((type + " or").c_str());
  if constexpr (sizeof(T) == 4) print_row<operation::multiply, T>((type + " mul").c_str());
}

void print_table() {
  std::puts("\n| Update | `store_x` | relaxed `fetch_x` | default `fetch_x` |\n|---|---|---|---|");
  print_rows<std::uint8_t>("u8");
  print_rows<int>("i32");
  print_rows<unsigned long long>("u64");
  print_rows<half>("f16");
  print_rows<float>("f32");
  print_rows<double>("f64");
}

}  // namespace

int main(int argc, char** /*argv*/) {
  prints_all = argc > 1;
  return run_program(print_table);
}
