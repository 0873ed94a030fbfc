// An element in global memory, as the bits of the least word around it that can be swapped.
#pragma once

#include <atomspan/scatter/words.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class T>
struct word_around {
  static constexpr bool is_wider = sizeof(T) < 4;
  static constexpr thread_scope scope =
      is_wider ? word_scope<thread_scope::device> : thread_scope::device;
  using word = lib::conditional_t<is_wider, unsigned, word_t<T>>;

  ATOMSPAN_DEVICE static word_around load(T* element) {
    return {load_word<scope>(word_of(element))};
  }

  ATOMSPAN_DEVICE T get(T* element) const {
    if constexpr (is_wider) {
      return word_lane<T>(element).get(bits);
    } else {
      return detail::bit_cast<T>(bits);
    }
  }

  ATOMSPAN_DEVICE word_around with(T* element, T value) const {
    if constexpr (is_wider) {
      return {word_lane<T>(element).put(bits, value)};
    } else {
      return {to_word(value)};
    }
  }

  /// Stores `wanted` if the word is still this, and they differ. Returns what it found.
  ATOMSPAN_DEVICE word_around swap(T* element, word_around wanted) const {
    return {wanted.bits == bits ? bits : swap_word<scope>(word_of(element), bits, wanted.bits)};
  }

  ATOMSPAN_DEVICE static word& word_of(T* element) {
    if constexpr (is_wider) {
      return *word_lane<T>(element).word;
    } else {
      return *word_at(element);
    }
  }

  word bits;
};

}  // namespace ATOMSPAN_NAMESPACE::detail
