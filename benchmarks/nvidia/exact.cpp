// Exact sums beside atomicAdd, and beside sorting, which is how the peers make sums repeatable.
#include <algorithm>
#include <numeric>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>

#include <atomspan/exact_sums.hpp>

#include "benchmarks/nvidia/deposit.hpp"

using namespace atomspan;
using namespace bench;

namespace {

constexpr fixed_range fixed{-40, 20};
constexpr int count = 1 << 24;

struct value_pattern {
  const char* name;
  int scale = 0;    // as a power of two
  int binades = 0;  // over which the scale is spread
  bool half_zeros = false;
};

template <class T>
struct draw_value {
  __device__ T operator()(std::uint64_t bits, int position) const {
    if (pattern.half_zeros && bits >> 63 != 0) return 0;
    const double normal =
        sqrt(-2 * log1p(-random_fraction(position, 4))) * cospi(2 * random_fraction(position, 5));
    const auto spread = static_cast<int>(random_fraction(position, 6) * pattern.binades);
    return static_cast<T>(ldexp(normal, pattern.scale + spread));
  }
  value_pattern pattern;
};

/// An output, and the exact sums that host threads find for it.
template <class T>
class checked_output {
 public:
  template <int Rank, fixed_range Range>
  checked_output(const exact_sums<T, Rank, Range>& on_host) : out_(on_host.view().size()) {
    for (const auto sum : on_host.view()) right_.push_back(sum.value());
  }

  T* data() const { return out_.data(); }

  template <class Sums, class Out>
  contender exactly(Sums& sums, Out out, std::function<void()> run) const {
    return {std::move(run), [&sums] { sums.clear(); },
            [this, &sums, out] {
              sums.round_into(out);
              if (out_.read() != right_) throw std::runtime_error("an exact sum is wrong");
            }};
  }

  contender roughly(std::function<void()> run) const {
    return {std::move(run), [this] { support::zero_bytes(out_.data(), out_.bytes()); },
            [this] {
              double error = 0;
              double size = 0;
              const std::vector<T> got = out_.read();
              for (std::size_t i = 0; i < got.size(); ++i) {
                error += std::abs(got[i] - right_[i]);
                size += std::abs(right_[i]);
              }
              if (!(error < size / 100)) throw std::runtime_error("a peer's sums are wrong");
            }};
  }

 private:
  support::buffer<T> out_;
  std::vector<T> right_;
};

template <class Sums, class T>
__global__ void add_each(Sums sums, const int* keys, const T* values) {
  sums[keys[thread_number()]] += values[thread_number()];
}

template <class T>
__global__ void add_plainly(T* bins, const int* keys, const T* values) {
  atomicAdd(bins + keys[thread_number()], values[thread_number()]);
}

template <class Sums, class T>
__global__ void accumulate(Sums sums, const int* keys, const T* values) {
  __shared__ std::int64_t storage[4096];
  block_accumulator gathered(storage, sums, op::add);
  for (int i = thread_number(); i < count; i += static_cast<int>(gridDim.x) * block_threads)
    gathered[keys[i]] += values[i];
  gathered.flush();
}

template <class T>
__global__ void place_sums(T* bins, const int* keys, const T* sums, const int* runs) {
  if (thread_number() < *runs) bins[keys[thread_number()]] = sums[thread_number()];
}

/// Sorts only the bits that a key can have, and has its memory ready.
template <class T>
class sorter {
 public:
  void operator()(device_span<T> bins, const int* keys, const T* values) const {
    const int bits = std::max(1, __builtin_ctzll(static_cast<std::uint64_t>(bins.size())));
    std::size_t bytes = room_.bytes();
    support::check(cub::DeviceRadixSort::SortPairs(room_.data(), bytes, keys, keys_.data(), values,
                                                   values_.data(), count, 0, bits),
                   "SortPairs");
    support::check(cub::DeviceReduce::ReduceByKey(room_.data(), bytes, keys_.data(), unique_.data(),
                                                  values_.data(), sums_.data(), runs_.data(),
                                                  cuda::std::plus<T>{}, count),
                   "ReduceByKey");
    place_sums<<<blocks_for(bins.size()), block_threads>>>(bins.data(), unique_.data(),
                                                           sums_.data(), runs_.data());
  }

 private:
  support::buffer<int> keys_{count}, unique_{count}, runs_{1};
  support::buffer<T> values_{count}, sums_{count};
  support::buffer<char> room_{std::int64_t{20} * count};
};

template <class T, fixed_range Range = full_range>
void run_row(const char* type, value_pattern pattern, key_pattern spread, int bins) {
  const support::buffer<int> keys(count);
  const support::buffer<T> values(count);
  support::launch(count, draw_update<T, draw_value<T>>{
                             spread, {pattern}, count, bins, keys.data(), values.data()});
  const exact_sums<T, 1, Range> reference(on_host, bins);
  support::run_on_threads(
      bins < 1024 ? 1 : 8, bins < 1024 ? 1 : 8,
      [view = reference.view(), at = keys.read(), term = values.read(), bins](std::int64_t first) {
        for (auto i = static_cast<std::size_t>(first); i < at.size(); i += bins < 1024 ? 1 : 8)
          view[at[i]] += term[i];
      });
  const checked_output<T> output(reference);
  const device_span out(output.data(), bins);

  exact_sums<T, 1, Range> sums(on_gpu{}, bins);
  const auto add = [&] {
    add_each<<<blocks_for(count), block_threads>>>(sums.view(), keys.data(), values.data());
  };
  const auto blocks = static_cast<unsigned>(6 * support::gpu_properties().multiProcessorCount);
  const sorter<T> sort;
  const std::vector<timing> times = timings(
      {
          output.exactly(sums, out, add),
          output.exactly(sums, out,
                         [&] {
                           accumulate<<<blocks, block_threads>>>(sums.view(), keys.data(),
                                                                 values.data());
                         }),
          output.roughly([&] {
            add_plainly<<<blocks_for(count), block_threads>>>(out.data(), keys.data(),
                                                              values.data());
          }),
          output.roughly([&] { sort(out, keys.data(), values.data()); }),
          {[&] {
             sums.round_into(out);
             sums.clear();
           },
           add},
      },
      41);
  std::printf("| %s | %s | %s, %s | %.3g, %.3g | %.3g | %.2fx | %.3g | %.3g | %.3g |\n", type,
              pattern.name, size_name(bins).c_str(), spread.name, times[0].median, times[0].slow,
              times[2].median, times[0].median / times[2].median, times[1].median, times[3].median,
              times[4].median);
  const std::string name =
      std::string(type) + ", " + pattern.name + ", " + size_name(bins) + " " + spread.name;
  for (const auto& [form, time] : {std::pair{"", times[0]}, {", accumulator", times[1]}}) {
    record_case(name + form, time.median, "`atomicAdd`", times[2].median);
    record_case(name + form, time.median, "CUB", times[3].median);
  }
}

template <class T>
void run_rows(const std::string& type) {
  const value_pattern normal{"normal"};
  const char* const name = type.c_str();
  run_row<T>(name, normal, keys::uniform, 1 << 20);
  run_row<T, fixed>((type + ", fixed").c_str(), normal, keys::uniform, 1 << 20);
  run_row<T, fixed>((type + ", fixed").c_str(), {"normal x 2^12", 12}, keys::uniform, 1 << 20);
  run_row<T>(name, {"normal x 2^12", 12}, keys::uniform, 1 << 20);
  run_row<T>(name, {"60 binades", -30, 60}, keys::uniform, 1 << 20);
  run_row<T>(name, {"half zeros", 0, 0, true}, keys::uniform, 1 << 20);
  run_row<T>(name, normal, keys::uniform, 1 << 23);
  run_row<T>(name, normal, keys::sequential, 1 << 20);
  run_row<T>(name, normal, keys::runs_of_8, 1 << 20);
  run_row<T>(name, normal, keys::power_law, 1 << 20);
  run_row<T>(name, normal, keys::uniform, 256);
  run_row<T>(name, normal, keys::uniform, 1);
  run_row<T>(name, {"60 binades", -30, 60}, keys::uniform, 1);
}

template <class Grid, class T>
__global__ void deposit_exactly(Grid grid, const particle<T>* all, T mass) {
  share_out(all[thread_number()],
            [&](int i, int j, int k, T weight) { grid(i, j, k) += mass * weight; });
}

template <class T>
__global__ void deposit_plainly(T* grid, int side, const particle<T>* all, T mass) {
  share_out(all[thread_number()], [&](int i, int j, int k, T weight) {
    atomicAdd(grid + periodic_cell(side, i, j, k), mass * weight);
  });
}

/// Positions have all their bits, since digits that are zero would cost exact sums nothing.
template <class T, fixed_range Range = full_range>
void run_exact_deposit(const std::string& name, bool sorted, T mass) {
  constexpr int side = 64;
  constexpr int particle_count = 1 << 23;
  std::vector<int> cells;
  for (int i = 0; i < particle_count; ++i)
    cells.push_back(static_cast<int>(random_bits(i, 1) % (side * side * side)));
  if (sorted) std::ranges::sort(cells);
  std::vector<particle<T>> particles;
  const exact_sums<T, 3, Range> reference(on_host, side, side, side);
  const auto grid = reference.template view<bounds::periodic>();
  for (const int cell : cells) {
    const auto on = [&](int axis) {
      const double within =
          random_fraction(std::ssize(particles), 2U + static_cast<unsigned>(axis));
      return static_cast<T>((cell >> 6 * axis) % side + 0.9999 * within);
    };
    particles.push_back({on(2), on(1), on(0)});
    share_out(particles.back(),
              [&](int i, int j, int k, T weight) { grid(i, j, k) += mass * weight; });
  }
  const support::buffer<particle<T>> all(particles);
  const checked_output<T> output(reference);
  exact_sums<T, 3, Range> sums(on_gpu{}, side, side, side);
  const unsigned blocks = blocks_for(particle_count);
  const std::vector<timing> times = many_timings({
      output.exactly(sums, device_span(output.data(), side, side, side),
                     [&] {
                       deposit_exactly<<<blocks, block_threads>>>(
                           sums.template view<bounds::periodic>(), all.data(), mass);
                     }),
      output.roughly([&] {
        deposit_plainly<<<blocks, block_threads>>>(output.data(), side, all.data(), mass);
      }),
  });
  std::printf("| %s | %.3g, %.3g | %.3g | %.2fx |\n", name.c_str(), times[0].median, times[0].slow,
              times[1].median, times[0].median / times[1].median);
  record_case("deposit, " + name, times[0].median, "`atomicAdd`", times[1].median);
}

template <class T>
void run_exact_deposits(const std::string& type) {
  run_exact_deposit<T>(type + ", sorted", true, 1);
  run_exact_deposit<T, fixed>(type + ", fixed, sorted", true, 1);
  run_exact_deposit<T>(type + ", sorted, mass 2^-12", true, T{0x1p-12});
  run_exact_deposit<T>(type + ", unsorted", false, 1);
}

}  // namespace

int main() {
  return run_program([] {
    std::puts(
        "\n| Type | Values | Cells and keys | Exact: median, 95th | `atomicAdd` | Time over it "
        "| Exact, accumulator | CUB sort and reduce | `round_into` and `clear` |\n"
        "|---|---|---|---|---|---|---|---|---|");
    run_rows<float>("f32");
    run_rows<double>("f64");
    std::puts(
        "\n| Deposit | Exact: median, 95th | `atomicAdd` | Time over it |\n|---|---|---|---|");
    run_exact_deposits<float>("f32");
    run_exact_deposits<double>("f64");
  });
}
