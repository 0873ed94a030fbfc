// Breadth-first search and shortest paths on a power-law graph, from a queue of changed nodes.
#pragma once

#include <algorithm>
#include <numeric>
#include <queue>

#include "benchmarks/nvidia/application.hpp"

namespace bench {

inline constexpr int unreached = 0x7f7f7f7f;

struct graph {
  device_span<const int> starts;  // of each node's edges, and their end
  device_span<const int> targets;
  device_span<const int> lengths;
};

struct search {
  device_span<int> distances;
  device_span<int> queued_in;  // the last round in which each node was queued
  device_span<int> sizes;      // of each round's queue
  device_span<int> now;
  device_span<int> next;
};

/// Lowers a cell to `value`, and says whether it was higher.
template <written How>
__device__ bool lowers(device_span<int> cells, int at, int value) {
  if constexpr (How == written::with_atomspan) {
    return device_view(cells)[at].fetch_min(value) > value;
  } else if constexpr (How == written::plainly) {
    return atomicMin(cells.data() + at, value) > value;
  } else {
    return libcu_ref(cells.data()[at]).fetch_min(value, cuda::memory_order_relaxed) > value;
  }
}

template <written How>
__device__ int take_ticket(device_span<int> counters, int at) {
  if constexpr (How == written::with_atomspan) {
    return device_view(counters)[at]++;
  } else if constexpr (How == written::plainly) {
    return atomicAdd(counters.data() + at, 1);
  } else {
    return libcu_ref(counters.data()[at]).fetch_add(1, cuda::memory_order_relaxed);
  }
}

/// A warp takes a node at a time. Breadth-first search is this with every length 1.
template <written How, bool Weighted>
__global__ void relax(graph edges, search state, int round) {
  const auto starts = array_of<How>(edges.starts);
  const int size = array_of<How>(state.sizes)[round];
  const auto warps = static_cast<int>(gridDim.x * block_threads / 32);
  for (int place = thread_number() / 32; place < size; place += warps) {
    const int node = array_of<How>(state.now)[place];
    const int distance = array_of<How>(state.distances)[node];
    const int end = starts[node + 1];
    for (int edge = starts[node] + thread_number() % 32; edge < end; edge += 32) {
      const int target = array_of<How>(edges.targets)[edge];
      const int reached = distance + (Weighted ? array_of<How>(edges.lengths)[edge] : 1);
      if (reached < array_of<How>(state.distances)[target] &&
          lowers<How>(state.distances, target, reached) &&
          (!Weighted || lowers<How>(state.queued_in, target, -round))) {
        array_of<How>(state.next)[take_ticket<How>(state.sizes, round + 1)] = target;
      }
    }
  }
}

struct host_graph {
  /// Each bit of an edge's ends is 0 three times in four, as in R-MAT.
  host_graph(int bits, int edges) : starts((std::size_t{1} << bits) + 1) {
    const auto node = [bits](int edge, std::uint64_t end) {
      const std::uint64_t random = random_bits(edge, end);
      return (random & random >> 32) * 40503 % (std::uint64_t{1} << bits);
    };
    for (int edge = 0; edge < edges; ++edge) ++starts[node(edge, 1)];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    targets.resize(static_cast<std::size_t>(edges));
    for (int edge = 0; edge < edges; ++edge) {
      targets[static_cast<std::size_t>(--starts[node(edge, 1)])] = static_cast<int>(node(edge, 2));
      lengths.push_back(static_cast<int>(1 + random_bits(edge, 3) % 100));
    }
  }

  /// Dijkstra's, from node 0.
  std::vector<int> distances(bool weighted) const {
    std::vector<int> found(starts.size() - 1, unreached);
    std::priority_queue<std::pair<int, int>> nearest;
    found[0] = 0;
    for (nearest.emplace(0, 0); !nearest.empty();) {
      const auto [closeness, node] = nearest.top();
      nearest.pop();
      if (-closeness > found.data()[node]) continue;
      for (int edge = starts.data()[node]; edge < starts.data()[node + 1]; ++edge) {
        const int target = targets.data()[edge];
        const int reached = (weighted ? lengths.data()[edge] : 1) - closeness;
        if (reached >= found.data()[target]) continue;
        found.data()[target] = reached;
        nearest.emplace(-reached, target);
      }
    }
    return found;
  }

  std::vector<int> starts;
  std::vector<int> targets;
  std::vector<int> lengths;
};

template <bool Weighted>
void run_search(const char* name, const host_graph& known, graph edges) {
  constexpr int rounds = Weighted ? 24 : 8;  // enough, or the check would fail
  const std::vector<int> expected = known.distances(Weighted);
  const auto nodes = static_cast<std::int64_t>(expected.size());
  const support::buffer<int> distances(nodes);
  const support::buffer<int> rest(3 * nodes + rounds + 1);
  const device_span<int> all(rest.data(), rest.size());
  const search first{{distances.data(), nodes},
                     all.first(nodes),
                     all.last(rounds + 1),
                     all.subspan(nodes, nodes),
                     all.subspan(2 * nodes, nodes)};
  const auto blocks = static_cast<unsigned>(8 * support::gpu_properties().multiProcessorCount);
  const auto reset = [&] {
    const int one = 1;
    support::zero_bytes(rest.data(), rest.bytes());
    GPU_CALL(Memset, first.queued_in.data(), 0x7f, distances.bytes());
    GPU_CALL(Memset, distances.data() + 1, 0x7f, distances.bytes() - sizeof(int));
    support::copy_bytes(first.sizes.data(), &one, sizeof one);
  };
  const auto check = [&] {
    if (distances.read() != expected) throw std::runtime_error("wrong distances");
  };
  print_application(name, [&]<written How> {
    const auto run = [&] {
      search state = first;
      for (int round = 0; round < rounds; ++round) {
        relax<How, Weighted><<<blocks, block_threads>>>(edges, state, round);
        std::swap(state.now, state.next);
      }
    };
    return contender{run, reset, check};
  });
}

inline void run_graph() {
  const host_graph known(20, 1 << 24);
  const support::buffer<int> starts(known.starts);
  const support::buffer<int> targets(known.targets);
  const support::buffer<int> lengths(known.lengths);
  const graph edges{{starts.data(), starts.size()},
                    {targets.data(), targets.size()},
                    {lengths.data(), lengths.size()}};
  run_search<false>("breadth-first search", known, edges);
  run_search<true>("shortest paths", known, edges);
}

}  // namespace bench
