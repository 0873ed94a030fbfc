#include <atomspan/memory.hpp>

#include <sys/uio.h>
#include <unistd.h>

#include <cstdint>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace ATOMSPAN_NAMESPACE {
namespace {

const char* name_of(const detail::memory_facts& facts) {
  switch (facts.kind) {
    case memory_kind::pageable:
      return facts.in_file ? "host memory that may belong to a file" : "ordinary host memory";
    case memory_kind::pinned:
      return "pinned host memory";
    case memory_kind::managed:
      return "managed memory";
    case memory_kind::peer:
      return "memory of another GPU";
    default:
      if (facts.special) return "fine-grained or uncached memory of this GPU";
      return facts.foreign ? "device memory that may be another process's, on any GPU"
                           : "ordinary memory of this GPU";
  }
}

/// Shared and huge-page mappings have a file behind them too.
bool is_anonymous(const void* pointer) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    std::uintptr_t first = 0;
    std::uintptr_t end = 0;
    char dash = 0;
    std::string permissions, offset, device, inode;
    std::istringstream(line) >> std::hex >> first >> dash >> end >> permissions >> offset >>
        device >> inode;
    if (first <= address && address < end) return inode == "0";
  }
  return false;
}

}  // namespace

memory_report detail::judge_memory(const memory_facts& facts) {
  const auto report = [&](std::optional<thread_scope> scope, const std::string& why) {
    return memory_report{facts.kind, scope, facts.is_ordinary(), name_of(facts) + why};
  };
  if (facts.mapped_elsewhere) {
    return report(std::nullopt,
                  ", which this GPU reaches at another address: pass the one that "
                  "cudaHostGetDevicePointer or hipHostGetDevicePointer gives");
  }
  if (!facts.reachable) return report(std::nullopt, ", which this GPU cannot reach");

  const bool linked = facts.link_has_atomics.value_or(false);
  const std::string unlinked = facts.link_has_atomics.has_value()
                                   ? ": the link carries no atomics"
                                   : ": the runtime cannot say whether the link carries atomics";
  if (!linked && facts.atomics_need_link) {
    return report(std::nullopt, unlinked +
                                    ", and this GPU's updates would depend on it; keep "
                                    "atomics in device memory and copy the results");
  }
  if (!facts.coherent || facts.foreign) {
    return report(thread_scope::device, ": other processors may see it only between kernels");
  }
  if (facts.in_file) {
    return report(thread_scope::device,
                  ": its pages cannot move to the GPU, so updates are atomic only among this "
                  "GPU's threads");
  }
  if (!linked) {
    return report(thread_scope::device,
                  unlinked + ", so updates are atomic only among this GPU's threads");
  }
  return report(thread_scope::system, ": updates are atomic for every processor that reaches it");
}

bool detail::host_can_read(const void* address) {
  char byte = 0;
  const iovec to{&byte, 1};
  const iovec from{const_cast<void*>(address), 1};
  return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == 1;
}

memory_report inspect_memory(const void* pointer) {
  if (pointer == nullptr) throw std::invalid_argument("atomspan: cannot inspect a null pointer");
  const detail::gpu_runtime* const runtime = detail::find_gpu_runtime();
  if (runtime == nullptr) {
    throw gpu_error(
        "atomspan: this program has no GPU runtime; include <atomspan/memory.hpp> in a file that "
        "nvcc or hipcc compiles");
  }
  detail::memory_facts facts = runtime->describe(pointer);
  // Slow to find out, and it changes nothing at device scope, so scatter does not ask.
  facts.in_file = facts.atomics_move_pages && facts.reachable && !is_anonymous(pointer);
  return detail::judge_memory(facts);
}

}  // namespace ATOMSPAN_NAMESPACE
