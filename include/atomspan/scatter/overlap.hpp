// Whether spans share memory.
#pragma once

#include <cstdlib>
#include <numeric>

#include <atomspan/scatter/shape.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// The bytes that a span covers. It refers to the span's layout.
class footprint {
 public:
  footprint() = default;
  footprint(const void* data, std::size_t element_size, any_layout layout)
      : data_(data), element_size_(static_cast<index_t>(element_size)), layout_(layout) {}

  const void* data() const { return data_; }
  bool empty() const {
    return data_ == nullptr || std::count(layout_.extents.begin(), layout_.extents.end(), 0) != 0;
  }

  /// Exact for up to two axes. Of more, each must step over all those with shorter steps, as in any
  /// slice or transpose of a dense array.
  bool may_overlap_itself() const {
    if (empty()) return false;
    std::size_t moving[2] = {};
    std::size_t count = 0;
    bool is_nested = true;
    for (std::size_t axis = 0; axis < rank(); ++axis) {
      if (extent(axis) == 1) continue;
      if (step(axis) == 0) return true;
      moving[count++ % 2] = axis;
      index_t inner = element_size_;
      for (std::size_t other = 0; other < rank(); ++other)
        inner += other != axis && step(other) <= step(axis) ? reach(other) : 0;
      is_nested = is_nested && inner <= step(axis);
    }
    if (is_nested || count != 2) return !is_nested;
    const auto [down, across] = moving;
    const index_t common = std::gcd(step(down), step(across));
    return step(across) / common < extent(down) && step(down) / common < extent(across);
  }

  /// False for spans that lie apart, or that interleave with a period, as columns of one matrix do.
  bool may_overlap(const footprint& other) const {
    if (empty() || other.empty()) return false;
    if (other.lowest() < lowest()) return other.may_overlap(*this);
    const auto distance = static_cast<index_t>(other.lowest() - lowest());
    const auto interleave = [&](index_t period) {
      return period != 0 && length(period) <= distance % period &&
             distance % period + other.length(period) <= period;
    };
    if (distance >= length()) return false;
    index_t common = 0;
    for (const footprint* each : {this, &other}) {
      for (std::size_t axis = 0; axis < each->rank(); ++axis) {
        if (interleave(each->step(axis))) return false;
        common = std::gcd(common, each->step(axis));
      }
    }
    return !interleave(common);
  }

 private:
  std::size_t rank() const { return layout_.extents.size(); }
  index_t extent(std::size_t axis) const { return layout_.extents[axis]; }

  // These are in bytes, and not negative.
  index_t step(std::size_t axis) const {
    return extent(axis) == 1 ? 0 : std::abs(layout_.steps[axis]) * element_size_;
  }
  index_t reach(std::size_t axis) const { return step(axis) * (extent(axis) - 1); }

  /// It leaves out the axes whose step is a multiple of `period`, if one is given.
  index_t length(index_t period = 0) const {
    index_t total = element_size_;
    for (std::size_t axis = 0; axis < rank(); ++axis)
      total += period == 0 || step(axis) % period != 0 ? reach(axis) : 0;
    return total;
  }

  lib::uintptr_t lowest() const {
    auto address = reinterpret_cast<lib::uintptr_t>(data_);
    for (std::size_t axis = 0; axis < rank(); ++axis)
      address -= layout_.steps[axis] < 0 ? to_word(reach(axis)) : 0;
    return address;
  }

  const void* data_ = nullptr;
  index_t element_size_ = 0;
  any_layout layout_;
};

/// The memory of a scatter's arguments. That of one which it lacks is empty.
struct scatter_footprints {
  bool may_overlap(const footprint& other) const {
    return other.may_overlap(out) || other.may_overlap(indices) || other.may_overlap(values) ||
           other.may_overlap(positions);
  }

  /// Throws unless each array that is written has its memory to itself.
  void check() const {
    const auto check_apart = [&](const char* name, const footprint& written, bool meets_out) {
      const char* const fault = written.may_overlap_itself()
                                    ? "itself: its strides may give two positions one element"
                                : written.may_overlap(indices) ? "its indices; copy them first"
                                : written.may_overlap(values)  ? "its values; copy them first"
                                : meets_out                    ? "its output"
                                                               : nullptr;
      if (fault != nullptr)
        raise<std::invalid_argument>((std::string("atomspan: scatter's ") + name + fault).c_str());
    };
    check_apart("output overlaps ", out, false);
    check_apart("span of positions overlaps ", positions, positions.may_overlap(out));
  }

  footprint out;
  footprint indices;
  footprint values;
  footprint positions;
};

}  // namespace ATOMSPAN_NAMESPACE::detail
