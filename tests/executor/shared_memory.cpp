#include "tests/executor/shared_memory.hpp"

#include <link.h>

#include <algorithm>
#include <cstdint>

#include <atomspan/version.hpp>

#include "tests/executor/settings.hpp"

namespace {
constexpr unsigned char rubbish = 0xa5;
constexpr std::size_t guard_bytes = 1024;
}  // namespace

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {
// The library's name for dynamic shared memory, which the tests use too.
alignas(16) thread_local unsigned char atomspan_table[executor::shared_bytes + guard_bytes];
}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend

namespace executor {

shared_memory::shared_memory(std::size_t dynamic_bytes) : dynamic_bytes_(dynamic_bytes) {
  dl_iterate_phdr(
      [](dl_phdr_info* program, std::size_t /*size*/, void* out) {
        for (const auto& segment : std::span(program->dlpi_phdr, program->dlpi_phnum)) {
          if (segment.p_type != PT_TLS) continue;
          *static_cast<decltype(bytes_)*>(out) = {
              static_cast<unsigned char*>(program->dlpi_tls_data), segment.p_memsz};
        }
        return 1;  // the program comes first, and its libraries are not wanted
      },
      &bytes_);
  std::ranges::fill(bytes_, rubbish);
}

shared_memory::~shared_memory() {
  const std::span guard(atomspan::detail::gpu_backend::atomspan_table + dynamic_bytes_,
                        guard_bytes);
  if (std::ranges::count(guard, rubbish) != std::ssize(guard)) {
    fail("a write past the end of dynamic shared memory");
  }
}

bool shared_memory::holds(const void* address) const {
  return reinterpret_cast<std::uintptr_t>(address) -
             reinterpret_cast<std::uintptr_t>(bytes_.data()) <
         bytes_.size();
}

}  // namespace executor
