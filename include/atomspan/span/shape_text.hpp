// A shape in an error's message. Host side.
#pragma once

#include <span>
#include <string>

#include <atomspan/span/index_rules.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// As "(2, 3)".
inline std::string shape_text(std::span<const index_t> extents) {
  std::string text;
  for (const index_t extent : extents) text += (text.empty() ? "" : ", ") + std::to_string(extent);
  return "(" + text + ")";
}

}  // namespace ATOMSPAN_NAMESPACE::detail
