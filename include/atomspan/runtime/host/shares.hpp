// Work spread over host threads.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <future>
#include <new>
#include <vector>

#include <atomspan/version.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Calls work(part, first, last) in parallel for equal shares of [0, count). If several throw, the
/// first share's error wins. A share whose thread cannot start is run by the caller.
inline void in_shares(std::int64_t count, std::int64_t parts,
                      const std::function<void(std::int64_t, std::int64_t, std::int64_t)>& work) {
  const auto edge = [&](std::int64_t part) {
    return count / parts * part + std::min(part, count % parts);
  };
  std::vector<std::future<void>> others;
  others.reserve(static_cast<std::size_t>(parts - 1));
  for (std::int64_t part = 1; part < parts; ++part) {
    const auto share = [&, part] { work(part, edge(part), edge(part + 1)); };
#if defined(__cpp_exceptions)
    // Giving up here would leave the work half done.
    try {
      others.push_back(std::async(share));
    } catch (const std::bad_alloc&) {
      share();
    }
#else
    others.push_back(std::async(share));
#endif
  }
  work(0, 0, edge(1));
  for (auto& other : others) other.get();
}

}  // namespace ATOMSPAN_NAMESPACE::detail
