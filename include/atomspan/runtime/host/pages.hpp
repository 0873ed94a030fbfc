// Host memory for the length of one call.
#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <memory>
#include <new>

#include <atomspan/core/errors.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// It is not filled, so pages that are never used take no memory. `advice` is the error's text.
template <class T>
class unfilled_array {
 public:
  unfilled_array() = default;
  unfilled_array(std::int64_t count, const char* advice)
      : data_(new (std::nothrow) T[static_cast<std::size_t>(count)]) {
    if (data_ == nullptr) raise<no_room>(advice);
    // Taking small pages one by one costs more than most work on them. The system may say no.
    constexpr std::size_t huge_page = 2 << 20;
    void* first = data();
    std::size_t bytes = static_cast<std::size_t>(count) * sizeof(T);
    if (std::align(huge_page, huge_page, first, bytes) != nullptr)
      madvise(first, bytes, MADV_HUGEPAGE);
  }

  T* data() const { return data_.get(); }
  T& operator[](std::int64_t i) const { return data()[i]; }

 private:
  std::unique_ptr<T[]> data_;
};

}  // namespace ATOMSPAN_NAMESPACE::detail
