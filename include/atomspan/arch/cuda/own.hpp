// A thread's own memory, which atomic instructions do not reach. spaces.hpp says why this is PTX.
#pragma once

#include <atomspan/arch/cuda/wide.hpp>

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

template <class Word>
ATOMSPAN_DEVICE Word read_own(const Word* word) {
  if constexpr (sizeof(Word) == 16) {
    const auto* const part = reinterpret_cast<const unsigned long long*>(word);
    return detail::bit_cast<Word>(halves{read_own(part), read_own(part + 1)});
  } else {
    unsigned long long value = 0;
    asm volatile("ld.local.u%2 %0, [%1];"
                 : "=l"(value)
                 : "l"(local_address(word)), "n"(8 * sizeof(Word))
                 : "memory");
    return static_cast<Word>(value);
  }
}

template <class Word>
ATOMSPAN_DEVICE void write_own(Word* word, Word value) {
  if constexpr (sizeof(Word) == 16) {
    auto* const part = reinterpret_cast<unsigned long long*>(word);
    write_own(part, detail::bit_cast<halves>(value).low);
    write_own(part + 1, detail::bit_cast<halves>(value).high);
  } else {
    asm volatile("st.local.u%2 [%0], %1;"
                 :
                 : "l"(local_address(word)), "l"(static_cast<unsigned long long>(value)),
                   "n"(8 * sizeof(Word))
                 : "memory");
  }
}

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
