// Bounds-aware spans with NumPy's indexing, slicing and reshape. docs/spans.md lists the members.
#pragma once

#include <atomspan/span/spans.hpp>

#if ATOMSPAN_HAS_HOST
#include <atomspan/core/errors.hpp>
#endif

namespace ATOMSPAN_NAMESPACE {}  // namespace ATOMSPAN_NAMESPACE
