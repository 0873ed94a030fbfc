// Work spread over host threads.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <future>
#include <vector>

#include <atomspan/version.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Calls work(part, first, last) in parallel for equal shares of [0, count). If several throw, the
/// first share's error wins. A share whose thread cannot start is run by the caller. If the call
/// itself runs out of memory, no share has begun.
inline void in_shares(std::int64_t count, std::int64_t parts,
                      const std::function<void(std::int64_t, std::int64_t, std::int64_t)>& work) {
  const auto edge = [&](std::int64_t part) {
    return count / parts * part + std::min(part, count % parts);
  };
  if (parts == 1) return work(0, 0, count);
  std::vector<std::future<void>> others;
  others.reserve(static_cast<std::size_t>(parts));
  std::promise<void> all_made;  // if it is broken, they give up
  const std::shared_future<void> start = all_made.get_future().share();
  for (std::int64_t part = 1; part < parts; ++part) {
    others.push_back(std::async([&, start, part] {
      start.get();
      work(part, edge(part), edge(part + 1));
    }));
  }
  all_made.set_value();
  work(0, 0, edge(1));
  for (auto& other : others) other.get();
}

}  // namespace ATOMSPAN_NAMESPACE::detail
