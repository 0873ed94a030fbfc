// Counts the bytes of a file by indexing 256 bins with signed bytes: -1 is the last bin.
//
//   count_bytes [--all] FILE
#include <algorithm>
#include <cerrno>
#include <cinttypes>
#include <cstdio>
#include <functional>
#include <memory>
#include <numeric>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

#include <atomspan/atomspan.hpp>

#include "support/buffer.hpp"
#include "support/launch.hpp"

using namespace atomspan;

namespace {

using bytes_span = device_span<const std::int8_t>;
using counts = std::vector<std::uint64_t>;

constexpr int bins = 256;
constexpr index_t chunk_size = 1 << 25;

void read_chunks(const std::string& path, const std::function<void(bytes_span)>& consume) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  std::vector<std::int8_t> chunk(chunk_size);
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    const std::size_t size = std::fread(chunk.data(), 1, chunk.size(), file.get());
    if (size != 0) consume({chunk.data(), size});
  }
  if (!file || std::ferror(file.get()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot read " + path);
  }
}

#if GPU_BUILD
__global__ void count(bytes_span bytes, device_span<std::uint64_t> totals) {
  // Each block counts in shared memory first, where contention is cheap.
  __shared__ unsigned own[bins];
  own[threadIdx.x] = 0;
  __syncthreads();
  const auto tally = relaxed_view<thread_scope::block>(device_span(own));
  for (index_t i = blockIdx.x * bins + threadIdx.x; i < bytes.size(); i += gridDim.x * bins) {
    tally[bytes[i]].store_add(1);
  }
  __syncthreads();
  relaxed_view<thread_scope::device>(totals)[threadIdx.x].store_add(own[threadIdx.x]);
}

counts count_on_gpu(const std::string& path) {
  const support::buffer<std::int8_t> staged(chunk_size);
  const support::buffer<std::uint64_t> totals(bins);
  read_chunks(path, [&](bytes_span chunk) {
    support::copy_bytes(staged.data(), chunk.data(), static_cast<std::size_t>(chunk.size()));
    count<<<1024, bins>>>({staged.data(), chunk.size()}, {totals.data(), bins});
    support::finish_kernels();
  });
  std::printf("Counted on the GPU: %s\n", support::gpu_properties().name);
  return totals.read();
}
#endif

counts count_on_cpu(const std::string& path) {
  const index_t threads = std::max(1U, std::thread::hardware_concurrency());
  counts totals(bins);
  const auto shared_totals = relaxed_view(device_span(totals.data(), bins));
  read_chunks(path, [&](bytes_span chunk) {
    support::run_on_threads(threads, threads, [&](index_t id) {
      unsigned own[bins] = {};
      const device_span tally(own);
      const range share{chunk.size() * id / threads, chunk.size() * (id + 1) / threads};
      for (const std::int8_t byte : chunk.slice(share)) ++tally[byte];
      for (int bin = 0; bin < bins; ++bin) shared_totals[bin].store_add(own[bin]);
    });
  });
  std::printf("Counted on the CPU: %" PRId64 " threads\n", threads);
  return totals;
}

counts count_file(const std::string& path) {
#if GPU_BUILD
  if (support::gpu_present()) return count_on_gpu(path);
#endif
  return count_on_cpu(path);
}

void draw(const counts& totals, std::size_t most_rows) {
  std::vector<unsigned> seen;
  for (unsigned byte = 0; byte < bins; ++byte) {
    if (totals[byte] != 0) seen.push_back(byte);
  }
  std::ranges::sort(seen, {}, [&](unsigned byte) { return std::pair(~totals[byte], byte); });
  std::printf("%" PRIu64 " bytes, %zu distinct\n", std::reduce(totals.begin(), totals.end()),
              seen.size());
  for (std::size_t row = 0; row < std::min(seen.size(), most_rows); ++row) {
    const unsigned byte = seen[row];
    const std::string bar((totals[byte] * 50 - 1) / totals[seen[0]] + 1, '#');
    const int shown = byte >= ' ' && byte <= '~' ? static_cast<int>(byte) : '.';
    std::printf("0x%02x %c %12" PRIu64 " %s\n", byte, shown, totals[byte], bar.c_str());
  }
  if (seen.size() > most_rows)
    std::printf("and %zu more; --all shows them\n", seen.size() - most_rows);
}

}  // namespace

int main(int argc, char** argv) try {
  std::vector<std::string> arguments(argv + 1, argv + argc);
  const bool everything = std::erase(arguments, "--all") != 0;
  if (arguments.size() != 1) throw std::invalid_argument("usage: count_bytes [--all] FILE");
  draw(count_file(arguments[0]), everything ? bins : 16);
} catch (const std::exception& error) {
  std::fprintf(stderr, "count_bytes: %s\n", error.what());
  return 1;
}
