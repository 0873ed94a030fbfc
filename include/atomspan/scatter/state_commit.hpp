// Applies a reducer's state to an element in global memory.
#pragma once

#include <atomspan/scatter/kernel_parts.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Whether no GPU has an instruction for it.
template <class Op, class T>
concept always_loops = !is_pack<T> && (one_of<Op, multiply_op> || (sizeof(T) < 4 && !bitwise<Op>) ||
                                       (float_format<T> && one_of<Op, minimum_op, maximum_op>));

template <class Reducer, class T>
ATOMSPAN_RARE_DEVICE void commit_apart(T* element, typename Reducer::state state) {
  detail::commit_element<Reducer>(element, state);
}

/// Makes the first turn of the loop, where that is short. False if the update is still due.
template <class Reducer, class T>
ATOMSPAN_DEVICE bool commits_at_once(T* element, typename Reducer::state state) {
  constexpr bool is_word = sizeof(T) == 4 || sizeof(T) == 8;
  if constexpr (is_word || (sizeof(T) < 4 && extremum<typename Reducer::operation>)) {
    const T held = load_word<thread_scope::device>(*element);
    const auto seen = to_word(held);
    const auto wanted = to_word(Reducer::applied(held, state));
    if (wanted == seen) return true;
    if constexpr (is_word)
      return swap_word<thread_scope::device>(*word_at(element), seen, wanted) == seen;
  }
  return false;
}

/// For unrolled code, in which each copy of a loop that eases contention would take a thousand
/// instructions.
template <class Reducer, assume Assume = assume::nothing, class T>
ATOMSPAN_DEVICE void commit_briefly(T* element, typename Reducer::state state) {
  if constexpr (!always_loops<typename Reducer::operation, T>) {
    detail::commit_element<Reducer, Assume>(element, state);
  } else if (!detail::commits_at_once<Reducer>(element, state)) {
    detail::commit_apart<Reducer>(element, state);
  }
}

template <class Reducer, class T>
ATOMSPAN_DEVICE void commit_to_output(const kernel_setting& setting, T& element,
                                      typename Reducer::state state) {
  T* const address = __builtin_addressof(element);
  if constexpr (target::device_memory_is_faster) {
    if (setting.call.device_memory)
      return detail::commit_briefly<Reducer, Reducer::known | assume::device_memory>(address,
                                                                                     state);
  }
  detail::commit_briefly<Reducer, Reducer::known>(address, state);
}

}  // namespace ATOMSPAN_NAMESPACE::detail
