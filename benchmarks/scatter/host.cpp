// Times scatter on the host beside a serial loop, on one core and on all. Prints Markdown.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

#include <atomspan/half.hpp>
#include <atomspan/scatter.hpp>

#include "benchmarks/cases.hpp"
#include "benchmarks/scatter/inputs.hpp"

using namespace atomspan;
using namespace bench;

namespace {

/// The median of three.
template <class Run>
double milliseconds(const Run& run) {
  double times[3];
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    run();
    time =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(times);
  return times[1];
}

bool race(pattern kind, int bits, std::vector<int>& keys, const std::vector<float>& values) {
  const index_t count = std::ssize(keys);
  const index_t bins = index_t{1} << bits;
  const key_source source{kind, count, bins, {}};
  detail::in_shares(count, 16, [&](index_t /*part*/, index_t first, index_t last) {
    for (index_t i = first; i < last; ++i) keys.data()[i] = source(i);
  });
  std::vector<std::vector<float>> outputs(3, std::vector<float>(static_cast<std::size_t>(bins)));
  const device_span indices(keys.data(), count);
  const device_span in(values.data(), count);

  float* const sums = outputs[0].data();
  const double serial = milliseconds([=] {
    for (index_t i = 0; i < count; ++i) sums[indices.data()[i]] += in.data()[i];
  });
  const auto job =
      detail::arguments_of<detail::add_op>(device_span(outputs[1].data(), bins), indices, in);
  const double one = milliseconds([&] { detail::scatter_on_host(job, [] { return 1; }); });
  const double all = milliseconds(
      [&] { scatter_add(on_host, device_span(outputs[2].data(), bins), indices, in); });
  const double unordered = milliseconds(
      [&] { scatter_reduce(on_host, device_span(sums, bins), indices, in, op::unordered_add); });
  const std::string name =
      "2^" + std::to_string(bits) + (kind == pattern::uniform ? " uniform" : " skewed");
  std::printf("| %s | %.0f | %.0f | %.0f | %.0f | %.1f | %.1f |\n", name.c_str(), serial, one, all,
              unordered, one / serial, serial / all);
  record_case(name + ", one core", one, "a serial loop", serial);
  record_case(name + ", all cores", all, "a serial loop", serial);
  record_case(name + ", `unordered_add`", unordered, "a serial loop", serial);
  return outputs[1] == outputs[2];
}

}  // namespace

int main() {
  constexpr index_t count = 1 << 26;
  std::vector<int> keys(count);
  std::vector<float> values(count);
  detail::in_shares(count, 16, [&](index_t /*part*/, index_t first, index_t last) {
    for (index_t i = first; i < last; ++i)
      values.data()[i] = static_cast<float>(value_at(spread::normal, i));
  });
  std::printf(
      "%u host cores.\n\n| Keys | serial loop | one core | all cores | `unordered_add` | one "
      "core's time over the loop's | speed-up on all |\n|---|---|---|---|---|---|---|\n",
      static_cast<unsigned>(detail::host_cores()));
  bool agree = true;
  for (const int bits : {8, 16, 18, 19, 20, 22, 24, 27})
    agree &= race(pattern::uniform, bits, keys, values);
  agree &= race(pattern::skewed, 20, keys, values);

  std::vector<bfloat16> table(std::size_t{128256} * 4096);
  const int row = 7;
  std::printf("\nOne row into a bf16 table of 128256 x 4096 takes %.2f ms.\n", milliseconds([&] {
                scatter_add(on_host, device_span(table.data(), 128256, 4096), device_span(&row, 1),
                            bfloat16(1.0F));
              }));
  return agree ? 0 : 1;
}
