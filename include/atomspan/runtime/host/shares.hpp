// Work spread over host threads. These are POSIX's, since <future> and <thread> would add seconds
// to every file that nvcc compiles with scatter.
#pragma once

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <exception>

#include <atomspan/version.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

inline std::int64_t host_cores() { return sysconf(_SC_NPROCESSORS_ONLN); }

/// Some parts of the work. It gives the upper half of them to a new thread, and so on down.
struct share_range {
  static void* run_apart(void* range) {
    static_cast<share_range*>(range)->run();
    return nullptr;
  }

  void run() noexcept {
    if (last - first == 1) return run_one();
    share_range upper = *this;
    upper.first = last = first + (last - first) / 2;
    pthread_t thread{};
    const bool is_apart = pthread_create(&thread, nullptr, run_apart, &upper) == 0;
    run();
    if (is_apart) {
      pthread_join(thread, nullptr);
    } else {
      upper.run();
    }
    if (error == nullptr) error = upper.error;
  }

  void run_one() noexcept {
#if defined(__cpp_exceptions)
    try {
      call(work, first);
    } catch (...) {
      error = std::current_exception();
    }
#else
    call(work, first);
#endif
  }

  void (*call)(const void* work, std::int64_t part);
  const void* work;
  std::int64_t first;
  std::int64_t last;
  std::exception_ptr error;
};

/// Calls work(part, first, last) in parallel for equal shares of [0, count). If several throw, the
/// first share's error wins. It never fails for want of memory: a share whose thread cannot start
/// is run by another.
template <class Work>
void in_shares(std::int64_t count, std::int64_t parts, const Work& work) {
  const auto edge = [&](std::int64_t part) {
    return count / parts * part + std::min(part, count % parts);
  };
  const auto share = [&](std::int64_t part) { work(part, edge(part), edge(part + 1)); };
  const auto call = [](const void* erased, std::int64_t part) {
    (*static_cast<decltype(&share)>(erased))(part);
  };
  share_range all{call, &share, 0, parts, nullptr};
  all.run();
  if (all.error != nullptr) std::rethrow_exception(all.error);
}

}  // namespace ATOMSPAN_NAMESPACE::detail
