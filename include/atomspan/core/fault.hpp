// What can go wrong with an index, a shape or a term, and its wording.
#pragma once

#include <atomspan/core/config.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

enum class fault_kind {
  // An index_error.
  index,
  unsigned_index,
  huge_index,
  subspan_offset,
  subspan_count,
  axis,
  // A term_error.
  term,
  // A shape_error.
  repeated_axis,
  negative_extent,
  null_data,
  overflow,
  zero_step,
  two_inferred,
  foreign_stride,
  broadcast,
  few_words,
  reshape_size,
  reshape_copy,
};

struct fault {
  fault_kind kind;
  int axis = 0;
  long long value = 0;
  long long size = 0;
};

/// Where in a kernel's grid a fault happened.
struct grid_position {
  unsigned block[3];
  unsigned thread[3];
};

#define ATOMSPAN_GRID_FORMAT " in block (%u, %u, %u), thread (%u, %u, %u)"

/// A printf format for the fault's value, axis and size, in that order; it may stop early.
ATOMSPAN_FUNCTION constexpr const char* fault_format(fault_kind kind) {
  switch (kind) {
    case fault_kind::index:
      return "atomspan: index %lld is out of bounds for axis %d with size %lld";
    case fault_kind::unsigned_index:
      return "atomspan: index %llu is out of bounds for axis %d with size %lld";
    case fault_kind::huge_index:
      return "atomspan: an index beyond %lld bits is out of bounds for axis %d with size %lld";
    case fault_kind::subspan_offset:
      return "atomspan: a subspan cannot start at %lld on axis %d with size %lld";
    case fault_kind::subspan_count:
      return "atomspan: a subspan cannot take %lld from axis %d with %lld left";
    case fault_kind::axis:
      return "atomspan: axis %lld is out of bounds for a span of rank %d";
    case fault_kind::term:
      return "atomspan: a term of 2^%lld or more is outside fixed_range{%d, %lld}";
    case fault_kind::repeated_axis:
      return "atomspan: axis %lld is repeated in a transpose";
    case fault_kind::negative_extent:
      return "atomspan: extent %lld of axis %d is negative";
    case fault_kind::null_data:
      return "atomspan: a span of size %lld cannot have a null pointer";
    case fault_kind::overflow:
      return "atomspan: the shape is too large: its reach in bytes overflows 64 bits";
    case fault_kind::zero_step:
      return "atomspan: a slice cannot have step %lld, on axis %d";
    case fault_kind::two_inferred:
      return "atomspan: reshape can infer only one extent";
    case fault_kind::foreign_stride:
      return "atomspan: an mdspan cannot have stride %lld, on axis %d";
    case fault_kind::broadcast:
      return "atomspan: cannot broadcast extent %lld of axis %d to %lld";
    case fault_kind::few_words:
      return "atomspan: %lld words are too few for an exact_span of rank %d that needs %lld";
    case fault_kind::reshape_size:
      return "atomspan: cannot reshape a span of size %lld into that shape";
    default:
      return "atomspan: reshaping this strided span of size %lld would need a copy";
  }
}

}  // namespace ATOMSPAN_NAMESPACE::detail
