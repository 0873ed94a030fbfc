// What is known of a piece of memory, and what follows for atomics there.
#pragma once

#include <optional>
#include <string>

#include <atomspan/core/memory_model.hpp>

namespace ATOMSPAN_NAMESPACE {

enum class memory_kind {
  pageable,  ///< ordinary host memory
  pinned,    ///< host memory mapped for the GPU
  managed,
  device,  ///< of the current GPU
  peer,    ///< of another GPU
};

struct memory_report {
  memory_kind kind;
  /// The widest scope at which the current GPU's atomics work there; empty if they work at none.
  std::optional<thread_scope> widest_scope;
  /// Whether `assume::device_memory` is true of it.
  bool device_memory;
  /// Why, in words.
  std::string reason;
};

namespace detail {

/// What the runtime says of a pointer, seen from the current GPU.
struct memory_facts {
  /// Whether `assume::device_memory` is true of it.
  bool is_ordinary() const { return kind == memory_kind::device && !special && !foreign; }

  memory_kind kind = memory_kind::pageable;
  bool reachable = false;
  /// Whether other processors see it coherently while a kernel runs.
  bool coherent = true;
  /// Device memory from an allocator other than the plain one.
  bool special = false;
  /// Whether atomics cross to the others that can reach it; empty if the runtime cannot say.
  std::optional<bool> link_has_atomics;
  /// Whether the GPU leaves atomics on outside memory to the link, rather than doing them itself.
  bool atomics_need_link = false;
  /// Device memory that is not known to be this process's own, so it may lie on any GPU.
  bool foreign = false;
  /// Host memory that the GPU knows by another address.
  bool mapped_elsewhere = false;
  /// Host memory whose atomics rely on moving the page to the GPU, which a file's page cannot do.
  bool atomics_move_pages = false;
  bool in_file = false;
};

memory_report judge_memory(const memory_facts& facts);

/// Whether the host has memory there. Any address is safe to ask about.
bool host_can_read(const void* address);
}  // namespace detail

}  // namespace ATOMSPAN_NAMESPACE
