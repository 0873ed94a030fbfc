// Host memory for the length of one call.
#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <new>
#include <utility>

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
    const std::size_t skipped = (0 - reinterpret_cast<std::uintptr_t>(data_)) % huge_page;
    const std::size_t bytes = static_cast<std::size_t>(count) * sizeof(T);
    if (bytes >= skipped + huge_page)
      madvise(reinterpret_cast<char*>(data_) + skipped, bytes - skipped, MADV_HUGEPAGE);
  }
  unfilled_array(unfilled_array&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}
  unfilled_array& operator=(unfilled_array&& other) noexcept {
    std::swap(data_, other.data_);
    return *this;
  }
  ~unfilled_array() { delete[] data_; }

  T* data() const { return data_; }
  T& operator[](std::int64_t i) const { return data()[i]; }

 private:
  T* data_ = nullptr;  // <memory> is slow to include
};

}  // namespace ATOMSPAN_NAMESPACE::detail
