// Moving values between types without changing their bits.
#pragma once

#include <atomspan/core/config.hpp>
#include <atomspan/core/integers.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class To>
ATOMSPAN_FUNCTION To read_bytes(const void* from) {
  To to;
  ATOMSPAN_MEMCPY(static_cast<void*>(__builtin_addressof(to)), from, sizeof(To));
  return to;
}

template <class From>
ATOMSPAN_FUNCTION void write_bytes(void* to, const From& from) {
  ATOMSPAN_MEMCPY(to, __builtin_addressof(from), sizeof(From));
}

template <class To, class From>
ATOMSPAN_FUNCTION constexpr To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  if constexpr ((integer<To> && integer<From>) ||
                (lib::is_same_v<To, From> && one_of<To, float, double>)) {
    return static_cast<To>(from);  // unoptimised, the builtin goes byte by byte
  } else if constexpr (lib::is_trivially_copyable_v<From> && lib::is_trivially_copyable_v<To>) {
    return __builtin_bit_cast(To, from);
  } else {
    // Some vendor pairs and complex numbers write out a copy that is trivial in all but name.
    return detail::read_bytes<To>(__builtin_addressof(from));
  }
}

template <class T>
ATOMSPAN_FUNCTION constexpr word_t<T> to_word(const T& value) {
  return detail::bit_cast<word_t<T>>(value);
}

template <class T>
ATOMSPAN_FUNCTION word_t<T>* word_at(T* address) {
  return reinterpret_cast<word_t<T>*>(address);
}

// Plain access to an aligned word, whatever its declared type. memcpy might go byte by byte.
template <class Word>
struct __attribute__((may_alias)) any_object {
  Word bits;
};

template <class Word>
ATOMSPAN_FUNCTION Word read_own(const Word* word) {
  return reinterpret_cast<const any_object<Word>*>(word)->bits;
}

template <class Word>
ATOMSPAN_FUNCTION void write_own(Word* word, Word value) {
  reinterpret_cast<any_object<Word>*>(word)->bits = value;
}

/// How far `address` lies past a multiple of `alignment`.
ATOMSPAN_FUNCTION unsigned misalignment(const volatile void* address, unsigned alignment) {
  return static_cast<unsigned>(reinterpret_cast<lib::uintptr_t>(address)) % alignment;
}

}  // namespace ATOMSPAN_NAMESPACE::detail
