// All that a plan knows of a scatter, and of the GPU.
#pragma once

#include <algorithm>
#include <bit>

#include <atomspan/span/index_rules.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// A thread takes this many neighbours at a time, in one load where it can.
inline constexpr int group_size = 4;

inline constexpr unsigned scatter_threads = 1024;

struct scatter_sizes {
  /// These three count each lane of a vector.
  index_t width() const { return columns * lanes; }
  index_t elements() const { return bins * width(); }
  index_t terms() const { return updates * width(); }

  /// Whether no value need be kept with its index.
  bool has_one_value() const { return is_scalar && lanes == 1; }

  /// Twice the inputs, and 32 MiB. Values count as the elements that they fill, but for a scalar
  /// without rows.
  index_t most_scratch(index_t component_bytes) const {
    const index_t values = has_one_value() && width() == 1 ? 0 : terms();
    return 2 * (updates * index_bytes + values * component_bytes) + (32 << 20);
  }

  /// With a little to spare, for notes and alignment.
  bool allows(index_t scratch, index_t component_bytes) const {
    return scratch + 4096 <= most_scratch(component_bytes);
  }

  index_t updates;
  index_t bins;
  index_t columns;
  bool has_rows;
  index_t lanes = 1;
  bool is_scalar = false;
  index_t index_bytes = 4;
  index_t value_rows = 0;      // among which those of the updates lie
  bool has_outer_row = false;  // whether a row's values lie further apart than the updates
};

struct gpu_limits {
  index_t multiprocessors;
  index_t shared_bytes;  // for one block
};

ATOMSPAN_FUNCTION constexpr index_t divided_up(index_t count, index_t size) {
  return (count + size - 1) / size;
}

/// Its high bits serve as a hash.
ATOMSPAN_FUNCTION lib::uint64_t mixed_bits(index_t key) {
  return to_word(key) * 0x9e3779b97f4a7c15U;
}

/// The least k for which 2^k is `count` or more.
inline int bits_for(index_t count) {
  return static_cast<int>(
      std::bit_width(static_cast<lib::uint64_t>(std::max<index_t>(count, 1) - 1)));
}

/// Hands out the parts of a call's scratch, as offsets.
class scratch_layout {
 public:
  static constexpr index_t alignment = 256;

  index_t take(index_t bytes) {
    const index_t start = bytes_;
    bytes_ += divided_up(bytes, alignment) * alignment;
    return start;
  }
  index_t bytes() const { return bytes_; }

 private:
  index_t bytes_ = alignment;  // the call's notes come first
};

}  // namespace ATOMSPAN_NAMESPACE::detail
