// What owns the words of an `exact_sums`.
#pragma once

#include <string>

#include <atomspan/exact/passes.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

namespace exposed {
/// There is one for the host and one for a GPU. So users hold the same type for both, and a
/// file without a GPU compiler can use a grid that another has made.
template <class T, int Rank>
class exact_store {
 public:
  exact_store() = default;
  exact_store(const exact_store&) = delete;
  exact_store& operator=(const exact_store&) = delete;
  virtual ~exact_store() = default;

  virtual lib::int64_t* words() const = 0;
  virtual void clear() const = 0;
  virtual void settle() const = 0;
  virtual void round(const rounding_into<T, Rank>& pass) const = 0;
};
}  // namespace exposed

/// For the error when its words cannot be had.
template <class Format>
std::string advice_on_size(index_t cells) {
  return std::to_string(cells) + " exact sums take " + std::to_string(8 * Format::planes) +
         " bytes each; with a fixed_range of up to 64 bits they take at most 32";
}

}  // namespace ATOMSPAN_NAMESPACE::detail
