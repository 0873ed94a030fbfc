#include "tests/support/machine.hpp"

#include <atomspan/atomic_ref.hpp>

#include "support/buffer.hpp"
#include "support/launch.hpp"

std::optional<int> testing::report_absent_machine() {
#if GPU_BUILD
  if (!support::gpu_present()) return support::report_no_gpu();
#endif
  return std::nullopt;
}

bool testing::machine_has_16_bytes() {
  const support::buffer<std::size_t> widest(1);
  std::size_t* const out = widest.data();
  support::launch(1, BODY(std::int64_t) { *out = atomspan::detail::target::widest_update; });
  return widest.read()[0] == 16;
}
