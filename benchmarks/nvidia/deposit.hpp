// Cloud-in-cell deposit of particles on a periodic grid.
#pragma once

#include <algorithm>

#include "benchmarks/nvidia/application.hpp"

namespace bench {

template <class T>
struct particle {
  T x, y, z;
};

/// Calls add(i, j, k, weight) for the eight cells around a particle.
ATOMSPAN_CALLS_USER_CODE
template <class T, class Add>
__host__ __device__ void share_out(particle<T> at, const Add& add) {
  const auto i = static_cast<int>(at.x);
  const auto j = static_cast<int>(at.y);
  const auto k = static_cast<int>(at.z);
  const particle<T> past{at.x - static_cast<T>(i), at.y - static_cast<T>(j),
                         at.z - static_cast<T>(k)};
  ATOMSPAN_UNROLL
  for (int corner = 0; corner < 8; ++corner) {
    const int a = corner >> 2;
    const int b = corner >> 1 & 1;
    const int c = corner & 1;
    const T weight = (a == 1 ? past.x : 1 - past.x) * (b == 1 ? past.y : 1 - past.y) *
                     (c == 1 ? past.z : 1 - past.z);
    add(i + a, j + b, k + c, weight);
  }
}

/// As plain CUDA finds a cell.
__device__ inline int periodic_cell(int side, int i, int j, int k) {
  const auto wrap = [side](int index) { return index == side ? 0 : index; };
  return (wrap(i) * side + wrap(j)) * side + wrap(k);
}

template <written How, class T>
__global__ void deposit(device_span<T, 3, atomspan::bounds::periodic> grid,
                        const particle<T>* all) {
  share_out(all[thread_number()], [&](int i, int j, int k, T weight) {
    if constexpr (How == written::with_atomspan) {
      device_view(grid)(i, j, k).store_add(weight);
    } else {
      add_to<How>(grid.data()[periodic_cell(static_cast<int>(grid.extent(0)), i, j, k)], weight);
    }
  });
}

template <class T>
void run_deposit(const std::string& name) {
  constexpr int side = 64;
  constexpr int count = 1 << 23;
  std::vector<std::uint32_t> places;  // a cell, and then three bits for each axis within it
  for (int i = 0; i < count; ++i) places.push_back(random_bits(i, 1) % (side * side * side << 9));
  for (const std::string order : {"unsorted", "sorted", "sorted, 32 in each cell"}) {
    if (order != "unsorted") std::ranges::sort(places);
    for (unsigned i = 0; i < count && order.ends_with("cell"); ++i) {
      places[i] = i / 32 << 9 | places[i] % 512;
    }
    // At odd sixteenths of a cell, the sums are exact in any order.
    std::vector<particle<T>> particles;
    for (const std::uint32_t place : places) {
      const auto on = [place](int axis) {
        return static_cast<T>(16 * ((place >> (9 + 6 * axis)) % side) +
                              2 * ((place >> 3 * axis) % 8) + 1) /
               16;
      };
      particles.push_back({on(2), on(1), on(0)});
    }
    const support::buffer<particle<T>> all(particles);
    agreed_output<T> out(side * side * side);
    const device_span<T, 3, atomspan::bounds::periodic> grid(out.span().data(), side, side, side);
    print_application(name + order, [&]<written How> {
      return out.by(
          [&] { deposit<How, T><<<blocks_for(count), block_threads>>>(grid, all.data()); });
    });
  }
}

}  // namespace bench
