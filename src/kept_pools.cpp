#include <atomspan/runtime/interface.hpp>

#include <map>
#include <mutex>

namespace ATOMSPAN_NAMESPACE::detail {

void* prepared_pool(int device, void (*prepare)(int device, kept_pool& kept)) {
  static std::mutex guard;
  static std::map<int, kept_pool> of_device;
  const std::lock_guard lock(guard);
  kept_pool& kept = of_device[device];
  prepare(device, kept);
  return kept.pool;
}

}  // namespace ATOMSPAN_NAMESPACE::detail
