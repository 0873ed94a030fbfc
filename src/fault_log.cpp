#include <atomspan/fault_log.hpp>

#include <cstdio>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace ATOMSPAN_NAMESPACE {
namespace {

/// Makes a GPU current for a while.
class device_guard {
 public:
  device_guard(const detail::gpu_runtime& runtime, int device)
      : runtime_(runtime),
        previous_(runtime.find_device().value_or(device)),
        switched_(device != previous_) {
    if (switched_) runtime.use_device(device);
  }
  device_guard(const device_guard&) = delete;
  device_guard& operator=(const device_guard&) = delete;
  ~device_guard() {
    try {
      if (switched_) runtime_.use_device(previous_);
    } catch (const gpu_error&) {  // NOLINT(bugprone-empty-catch): the next call reports it
    }
  }

 private:
  const detail::gpu_runtime& runtime_;
  int previous_;
  bool switched_;
};

std::string describe(const detail::fault_record& gpu, const detail::fault_record& host) {
  const std::uint64_t total = gpu.count + host.count;
  std::string text = detail::fault_text((gpu.count != 0 ? gpu : host).first).text;
  if (gpu.count != 0) {
    const detail::grid_position& at = gpu.where;
    char place[128];
    std::snprintf(place, sizeof place, ATOMSPAN_GRID_FORMAT, at.block[0], at.block[1], at.block[2],
                  at.thread[0], at.thread[1], at.thread[2]);
    text += place;
  }
  if (total > 1) text += " (one of " + std::to_string(total) + " faults)";
  return text;
}

}  // namespace

/// The record in the GPU's memory. It is made when there first is a GPU to serve, and made anew
/// after a device reset.
class fault_log::gpu_side {
 public:
  gpu_side() = default;
  gpu_side(const gpu_side&) = delete;
  gpu_side& operator=(const gpu_side&) = delete;
  ~gpu_side() {
    try {
      if (exists()) runtime_->release(memory_.data);
    } catch (const gpu_error&) {  // NOLINT(bugprone-empty-catch): it went with its context
    }
  }

  /// Null without a GPU.
  detail::fault_record* record() {
    const std::lock_guard lock(guard_);
    if (!device_) {
      runtime_ = detail::find_gpu_runtime();
      if (runtime_ != nullptr) device_ = runtime_->find_device();
    }
    if (device_ && !exists()) {
      const device_guard current(*runtime_, *device_);
      memory_ = runtime_->allocate(sizeof(detail::fault_record));
    }
    return static_cast<detail::fault_record*>(memory_.data);
  }

  bool exists() const { return device_ && runtime_->is_alive(memory_); }

  detail::fault_record read() {
    detail::fault_record copy{};
    when_idle([&](detail::fault_record* own) { runtime_->copy(&copy, own, sizeof copy); });
    return copy;
  }

  void clear() {
    when_idle([&](detail::fault_record* own) {
      const detail::fault_record empty{};
      runtime_->copy(own, &empty, sizeof empty);
      // The copy may still be under way, and the next kernel may be on any stream.
      runtime_->synchronize();
    });
  }

 private:
  template <class Use>
  void when_idle(const Use& use) {
    detail::fault_record* const own = record();
    if (own == nullptr) return;
    const device_guard current(*runtime_, device_.value_or(0));
    runtime_->synchronize();
    use(own);
  }

  std::mutex guard_;  // threads may watch at once
  const detail::gpu_runtime* runtime_ = nullptr;
  std::optional<int> device_;
  detail::gpu_allocation memory_;
};

fault_log::fault_log() {
  auto made = std::make_unique<gpu_side>();
  made->record();
  gpu_ = made.release();
}

fault_log::~fault_log() {
  const std::unique_ptr<gpu_side> owned(gpu_);
  detail::fault_record gpu{};
  try {
    // Reading after a reset would start the device again.
    if (gpu_->exists()) gpu = gpu_->read();
  } catch (const gpu_error&) {  // NOLINT(bugprone-empty-catch): it went with its context
  }
  if (gpu.count + on_host_.count == 0) return;
  std::fprintf(stderr, "%s; the fault_log was destroyed unchecked\n",
               describe(gpu, on_host_).c_str());
}

detail::fault_record* fault_log::gpu_record() { return gpu_->record(); }

std::uint64_t fault_log::count() const { return gpu_->read().count + on_host_.count; }

void fault_log::check() {
  const detail::fault_record gpu = gpu_->read();
  const detail::fault_record host = on_host_;
  if (gpu.count + host.count == 0) return;
  clear();
  detail::raise((gpu.count != 0 ? gpu : host).first.kind, describe(gpu, host).c_str());
}

void fault_log::clear() {
  on_host_ = {};
  gpu_->clear();
}

}  // namespace ATOMSPAN_NAMESPACE
