// Deposits particles on several MPI ranks and merges their grids. The checksum is the same for any
// number of ranks, on CPUs or GPUs.
//
//   mpirun -n 3 ranks
#include <mpi.h>

#include <bit>
#include <cinttypes>
#include <numeric>

#include <atomspan/exact_sums.hpp>

#include "support/buffer.hpp"
#include "support/example.hpp"
#include "support/here.hpp"
#include "support/launch.hpp"

using namespace atomspan;

namespace {

constexpr int side = 32;
constexpr index_t count = 100'000;

/// In [0, 1), and the same on every rank.
ATOMSPAN_HOST_DEVICE double fraction(index_t particle, std::uint64_t step) {
  return static_cast<double>(static_cast<std::uint64_t>(particle) * step >> 11) * 0x1p-53;
}

/// The terms too must be the same everywhere. No rounded product is added to here, so a compiler
/// that fuses multiplies and adds changes nothing.
struct deposit {
  ATOMSPAN_HOST_DEVICE void operator()(index_t id) const {
    const double y = side * fraction(first + id, 0xc13fa9a902a6328f);
    const double x = side * fraction(first + id, 0x91e10da5c79e7b1d);
    const auto i = static_cast<int>(y);
    const auto j = static_cast<int>(x);
    const double down = y - i;
    const double right = x - j;
    grid(i, j) += (1 - down) * (1 - right);
    grid(i, j + 1) += (1 - down) * right;
    grid(i + 1, j) += down * (1 - right);
    grid(i + 1, j + 1) += down * right;
  }

  index_t first;
  exact_span<double, 2, full_range, bounds::periodic> grid;
};

void add_over_ranks(device_span<std::int64_t> words) {
  MPI_Allreduce(MPI_IN_PLACE, words.data(), static_cast<int>(words.size()), MPI_INT64_T, MPI_SUM,
                MPI_COMM_WORLD);
}

/// An MPI that can read a GPU's memory needs no copies.
void merge(device_span<std::int64_t> words) {
#if GPU_BUILD
  std::vector<std::int64_t> copy(static_cast<std::size_t>(words.size()));
  support::copy_bytes(copy.data(), words.data(), 8 * copy.size());
  add_over_ranks({copy.data(), words.size()});
  support::copy_bytes(words.data(), copy.data(), 8 * copy.size());
#else
  add_over_ranks(words);
#endif
}

bool simulate() {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const index_t first = count * rank / ranks;
  const index_t last = count * (rank + 1) / ranks;

  exact_sums<double, 2> grid(support::here(), side, side);
  support::launch(last - first, deposit{first, grid.view<bounds::periodic>()});
  merge(grid.words());
  const support::buffer<double> out(index_t{side} * side);
  grid.round_into(device_span(out.data(), side, side));

  const std::vector<double> density = out.read();
  std::uint64_t checksum = 0;
  for (const double mass : density) checksum = 31 * checksum + std::bit_cast<std::uint64_t>(mass);
  std::printf("rank %d of %d: checksum %016" PRIx64 "\n", rank, ranks, checksum);
  return std::abs(std::reduce(density.begin(), density.end()) - count) < 1e-6;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int status = support::run_example(simulate);
  // The other ranks may be waiting for this one.
  if (status == EXIT_FAILURE) MPI_Abort(MPI_COMM_WORLD, status);
  MPI_Finalize();
  return status;
}
