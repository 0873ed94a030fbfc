// Relaxed access to a word whose space is known: shared memory at block scope, and global memory
// at any other.
#pragma once

#include <atomspan/arch/cuda/ptx.hpp>
#include <atomspan/core/operations.hpp>

// clang-format off
// The operands may name `address`.
#define ATOMSPAN_PTX_IN_SPACE(head, tail, ...)                               \
  if constexpr (Scope == thread_scope::block) {                              \
    const auto address = shared_address(word);                               \
    asm volatile(head ".relaxed.cta.shared" tail : __VA_ARGS__ : "memory");  \
  } else {                                                                   \
    const auto address = global_address(word);                               \
    ATOMSPAN_PTX_SCOPED(head ".relaxed", ".global" tail, __VA_ARGS__)        \
  }

#define ATOMSPAN_PTX_SIZED(SPELL, ...)  \
  if constexpr (sizeof(Word) == 4) {    \
    SPELL("32", "r", __VA_ARGS__)       \
  } else {                              \
    SPELL("64", "l", __VA_ARGS__)       \
  }

#define ATOMSPAN_PTX_READ(bits, in, head, name) \
  ATOMSPAN_PTX_IN_SPACE(head, name bits " %0, [%1];", "=" in(value) : "l"(address))
#define ATOMSPAN_PTX_SEND(bits, in, head, name) \
  ATOMSPAN_PTX_IN_SPACE(head, name bits " [%0], %1;", : "l"(address), in(value))
#define ATOMSPAN_PTX_FETCH(bits, in, head, name) \
  ATOMSPAN_PTX_IN_SPACE(head, name bits " %0, [%1], %2;", "=" in(value) : "l"(address), in(value))
#define ATOMSPAN_PTX_SWAP(bits, in, head, name)                 \
  ATOMSPAN_PTX_IN_SPACE(head, name bits " %0, [%1], %2, %3;",   \
                        "=" in(value) : "l"(address), in(expected), in(value))

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

/// `Word` is unsigned, of 4 or 8 bytes.
template <thread_scope Scope, class Word>
struct placed_access {
  ATOMSPAN_DEVICE static Word load(const Word* word) {
    Word value = 0;
    ATOMSPAN_PTX_SIZED(ATOMSPAN_PTX_READ, "ld", ".u")
    return value;
  }

  ATOMSPAN_DEVICE static void store(Word* word, Word value) {
    ATOMSPAN_PTX_SIZED(ATOMSPAN_PTX_SEND, "st", ".u")
  }

  ATOMSPAN_DEVICE static Word compare_exchange(Word* word, Word expected, Word value) {
    ATOMSPAN_PTX_SIZED(ATOMSPAN_PTX_SWAP, "atom", ".cas.b")
    return value;
  }

  ATOMSPAN_DEVICE static Word fetch_add(Word* word, Word value) {
    ATOMSPAN_PTX_SIZED(ATOMSPAN_PTX_FETCH, "atom", ".add.u")
    return value;
  }

  template <one_of<add_op, or_op, minimum_op, maximum_op> Op>
  ATOMSPAN_DEVICE static void store_with(Op /*op*/, Word* word, Word value) {
    if constexpr (one_of<Op, add_op>) { ATOMSPAN_PTX_SIZED(ATOMSPAN_PTX_SEND, "red", ".add.u")
    } else if constexpr (one_of<Op, or_op>) { ATOMSPAN_PTX_SIZED(ATOMSPAN_PTX_SEND, "red", ".or.b")
    } else if constexpr (Op::greatest) { ATOMSPAN_PTX_SIZED(ATOMSPAN_PTX_SEND, "red", ".max.u")
    } else { ATOMSPAN_PTX_SIZED(ATOMSPAN_PTX_SEND, "red", ".min.u")
    }
  }
};

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
// clang-format on

#undef ATOMSPAN_PTX_IN_SPACE
#undef ATOMSPAN_PTX_SIZED
#undef ATOMSPAN_PTX_READ
#undef ATOMSPAN_PTX_SEND
#undef ATOMSPAN_PTX_FETCH
#undef ATOMSPAN_PTX_SWAP
