#include <atomspan/fault_log.hpp>

#include <cstdio>
#include <string>

namespace atomspan {
namespace {

/// Makes a GPU current for a while.
class device_guard {
 public:
  explicit device_guard(int device) : previous_(runtime.find_device().value_or(device)) {
    runtime.use_device(device);
  }
  device_guard(const device_guard&) = delete;
  device_guard& operator=(const device_guard&) = delete;
  ~device_guard() {
    try {
      runtime.use_device(previous_);
    } catch (const gpu_error&) {  // NOLINT(bugprone-empty-catch): the next call reports it
    }
  }

  const detail::gpu_runtime& runtime = detail::linked_runtime();

 private:
  int previous_;
};

std::string describe(const detail::fault_record& record, bool on_gpu, std::uint64_t total) {
  std::string text = detail::fault_text(record.first).text;
  if (on_gpu) {
    const detail::grid_position& at = record.where;
    char place[128];
    std::snprintf(place, sizeof place, ATOMSPAN_GRID_FORMAT, at.block[0], at.block[1], at.block[2],
                  at.thread[0], at.thread[1], at.thread[2]);
    text += place;
  }
  if (total > 1) text += " (one of " + std::to_string(total) + " faults)";
  return text;
}

}  // namespace

fault_log::fault_log() {
  if (&detail::linked_runtime == nullptr) return;
  const detail::gpu_runtime& runtime = detail::linked_runtime();
  if (const auto device = runtime.find_device()) {
    device_ = *device;
    on_gpu_ = static_cast<detail::fault_record*>(runtime.allocate(sizeof *on_gpu_));
    clear();
  }
}

fault_log::~fault_log() {
  try {
    check();
  } catch (const gpu_error&) {
    return;  // the context is gone, and the record with it
  } catch (const std::exception& unread) {
    std::fprintf(stderr, "%s; the fault_log was destroyed unchecked\n", unread.what());
  }
  try {
    if (on_gpu_ != nullptr) detail::linked_runtime().release(on_gpu_);
  } catch (const gpu_error& error) {
    std::fprintf(stderr, "%s\n", error.what());
  }
}

detail::fault_record fault_log::read_gpu() const {
  detail::fault_record record{};
  if (on_gpu_ != nullptr) {
    const device_guard gpu(device_);
    gpu.runtime.synchronize();
    gpu.runtime.copy(&record, on_gpu_, sizeof record);
  }
  return record;
}

std::uint64_t fault_log::count() const { return read_gpu().count + on_host_.count; }

void fault_log::check() {
  const detail::fault_record gpu = read_gpu();
  const std::uint64_t total = gpu.count + on_host_.count;
  if (total == 0) return;
  const detail::fault_record kept = gpu.count != 0 ? gpu : on_host_;
  clear();
  detail::raise(kept.first.kind, describe(kept, gpu.count != 0, total).c_str());
}

void fault_log::clear() {
  on_host_ = {};
  if (on_gpu_ != nullptr) {
    const device_guard gpu(device_);
    gpu.runtime.synchronize();
    gpu.runtime.copy(on_gpu_, &on_host_, sizeof on_host_);
    // The copy may still be under way, and the next kernel may be on any stream.
    gpu.runtime.synchronize();
  }
}

}  // namespace atomspan
