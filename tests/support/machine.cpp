#include "tests/support/machine.hpp"

#include <atomspan/atomic_ref.hpp>

#include "support/buffer.hpp"
#include "support/launch.hpp"

bool testing::machine_present() {
#if GPU_BUILD
  return support::gpu_present();
#else
  return true;
#endif
}

bool testing::machine_has_16_bytes() {
  const support::buffer<std::size_t> widest(1);
  std::size_t* const out = widest.data();
  support::launch(1, BODY(std::int64_t) { *out = atomspan::detail::target::widest_update; });
  return widest.read()[0] == 16;
}
