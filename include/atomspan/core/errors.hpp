// The errors that the host throws.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <new>
#include <stdexcept>

#include <atomspan/core/fault.hpp>

namespace ATOMSPAN_NAMESPACE {

/// An index or an axis out of bounds.
class index_error : public std::out_of_range {
 public:
  using std::out_of_range::out_of_range;
};

/// A term too large for the `fixed_range` of its exact sum.
class term_error : public std::out_of_range {
 public:
  using std::out_of_range::out_of_range;
};

/// A shape that cannot be, or a zero step.
class shape_error : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

namespace detail {

/// A `std::bad_alloc` with a message.
class no_room : public std::bad_alloc {
 public:
  // NOLINTNEXTLINE(bugprone-throw-keyword-missing)
  explicit no_room(const char* message) : text_(message) {}
  const char* what() const noexcept override { return text_.what(); }

 private:
  std::runtime_error text_;  // unlike a string, it is copied without throwing
};

template <class Error>
[[noreturn]] void raise(const char* message) {
#if defined(__cpp_exceptions)
  throw Error(message);
#else
  std::fprintf(stderr, "%s\n", message);
  std::abort();
#endif
}

struct fault_text {
  explicit fault_text(const fault& what) {
    std::snprintf(text, sizeof text, fault_format(what.kind), what.value, what.axis, what.size);
  }
  char text[160];
};

[[noreturn]] inline void raise(fault_kind kind, const char* message) {
  if (kind <= fault_kind::axis) raise<index_error>(message);
  if (kind == fault_kind::term) raise<term_error>(message);
  raise<shape_error>(message);
}

[[noreturn, gnu::cold, gnu::noinline]] inline void raise(fault what) {
  raise(what.kind, fault_text(what).text);
}

}  // namespace detail
}  // namespace ATOMSPAN_NAMESPACE
