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

using share_work = std::function<void(std::int64_t, std::int64_t, std::int64_t)>;

/// A template, so that a file which starts no threads does not compile `std::async`.
template <class Future = std::future<void>>
void run_shares(std::int64_t count, std::int64_t parts, const share_work& work) {
  const auto edge = [&](std::int64_t part) {
    return count / parts * part + std::min(part, count % parts);
  };
  std::vector<Future> others;
  const auto start = [&](const auto& share) {
    others.reserve(static_cast<std::size_t>(parts - 1));
    others.push_back(std::async(share));
  };
  for (std::int64_t part = 1; part < parts; ++part) {
    const auto share = [&, part] { work(part, edge(part), edge(part + 1)); };
#if defined(__cpp_exceptions)
    // Giving up here would leave the work half done.
    try {
      start(share);
    } catch (const std::bad_alloc&) {
      share();
    }
#else
    start(share);
#endif
  }
  work(0, 0, edge(1));
  for (auto& other : others) other.get();
}

/// Calls work(part, first, last) in parallel for equal shares of [0, count). If several throw, the
/// first share's error wins. It never fails for want of memory: a share whose thread cannot start
/// is run by the caller.
template <class Work>
void in_shares(std::int64_t count, std::int64_t parts, const Work& work) {
  run_shares(count, parts, std::cref(work));
}

}  // namespace ATOMSPAN_NAMESPACE::detail
