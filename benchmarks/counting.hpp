// Uniform keys to count, and contenders whose counts are checked.
#pragma once

#include <stdexcept>
#include <vector>

#include "benchmarks/random.hpp"
#include "benchmarks/timing.hpp"
#include "support/buffer.hpp"

namespace bench {

template <class T>
class counting {
 public:
  counting(int updates, int bins)
      : expected_(static_cast<std::size_t>(bins)), keys_(draw(updates)), out_(bins) {}

  /// `launch(out, keys)` starts a kernel that counts the keys.
  template <class Launch>
  contender by(Launch launch) const {
    return {
        [this, launch] { launch(out_.data(), keys_.data()); },
        [this] { support::zero_bytes(out_.data(), out_.bytes()); },
        [this] {
          if (out_.read() != expected_) throw std::runtime_error("wrong counts");
        },
    };
  }

 private:
  std::vector<int> draw(int updates) {
    std::vector<int> keys;
    for (int i = 0; i < updates; ++i) {
      keys.push_back(
          static_cast<int>(random_fraction(i, 1) * static_cast<double>(expected_.size())));
      ++expected_[static_cast<std::size_t>(keys.back())];
    }
    return keys;
  }

  std::vector<T> expected_;
  support::buffer<int> keys_;
  support::buffer<T> out_;
};

}  // namespace bench
