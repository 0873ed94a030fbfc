#include <atomspan/memory.hpp>

#include <sys/uio.h>
#include <unistd.h>

#include <stdexcept>

namespace ATOMSPAN_NAMESPACE {
namespace {

const char* name_of(const detail::memory_facts& facts) {
  switch (facts.kind) {
    case memory_kind::pageable:
      return "ordinary host memory";
    case memory_kind::pinned:
      return "pinned host memory";
    case memory_kind::managed:
      return "managed memory";
    case memory_kind::peer:
      return "memory of another GPU";
    default:
      return facts.special ? "fine-grained memory of this GPU" : "ordinary memory of this GPU";
  }
}

}  // namespace

memory_report detail::judge_memory(const memory_facts& facts) {
  const auto report = [&](std::optional<thread_scope> scope, const std::string& why) {
    return memory_report{facts.kind, scope, facts.kind == memory_kind::device && !facts.special,
                         name_of(facts) + why};
  };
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
  if (!facts.coherent) {
    return report(thread_scope::device, ": other processors see it only between kernels");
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
  return detail::judge_memory(runtime->describe(pointer));
}

}  // namespace ATOMSPAN_NAMESPACE
