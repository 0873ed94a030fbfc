// Applies a reducer's states to elements in global memory. A loop that eases contention takes up to
// a thousand instructions, so unrolled code must not have a copy for each.
#pragma once

#include <atomspan/scatter/kernel_parts.hpp>
#include <atomspan/scatter/word_around.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Whether no GPU has an instruction for it.
template <class Op, class T>
concept always_loops = !is_pack<T> && (one_of<Op, multiply_op> || (sizeof(T) < 4 && !bitwise<Op>) ||
                                       (float_format<T> && one_of<Op, minimum_op, maximum_op>));

template <class Reducer, class T>
ATOMSPAN_DEVICE void commit_to_output(const kernel_setting& setting, T& element,
                                      typename Reducer::state state) {
  // Some inputs are half zeros.
  if (integer<T> && !always_loops<typename Reducer::operation, T> && Reducer::is_identity(state))
    return;
  T* const address = __builtin_addressof(element);
  if constexpr (target::device_memory_is_faster) {
    if (setting.call.device_memory)
      return detail::commit_element<Reducer, Reducer::known | assume::device_memory>(address,
                                                                                     state);
  }
  detail::commit_element<Reducer, Reducer::known>(address, state);
}

template <class Reducer, class T>
ATOMSPAN_RARE_DEVICE void commit_apart(T* element, typename Reducer::state state) {
  detail::commit_element<Reducer>(element, state);
}

/// Makes just the first turn of each loop in place, and those side by side. An element may be null.
template <class Reducer, int Count, class T, class State>
ATOMSPAN_DEVICE void commit_by_swaps(T* const (&elements)[Count], const State (&states)[Count]) {
  const auto for_each = [&](const auto& visit) ATOMSPAN_INLINED {
    ATOMSPAN_UNROLL
    for (int j = 0; j < Count; ++j) {
      if (elements[j] != nullptr) visit(j);
    }
  };
  word_around<T> seen[Count] = {};
  word_around<T> found[Count] = {};
  for_each([&](int j) ATOMSPAN_INLINED { seen[j] = word_around<T>::load(elements[j]); });
  for_each([&](int j) ATOMSPAN_INLINED {
    const T wanted = Reducer::applied(seen[j].get(elements[j]), states[j]);
    found[j] = seen[j].swap(elements[j], seen[j].with(elements[j], wanted));
  });
  for_each([&](int j) ATOMSPAN_INLINED {
    if (found[j].bits != seen[j].bits) detail::commit_apart<Reducer>(elements[j], states[j]);
  });
}

/// For unrolled code.
template <class Reducer, class T, class Op = typename Reducer::operation>
ATOMSPAN_DEVICE void commit_briefly(T* element, typename Reducer::state state) {
  if constexpr (!always_loops<Op, T>) {
    detail::commit_element<Reducer>(element, state);
  } else if constexpr (sizeof(T) <= 8 && (sizeof(T) >= 4 || extremum<Op>)) {
    T* const elements[] = {element};
    const typename Reducer::state states[] = {state};
    detail::commit_by_swaps<Reducer>(elements, states);
  } else {
    // The lanes that share a word would mostly lose a first swap to each other.
    detail::commit_apart<Reducer>(element, state);
  }
}

}  // namespace ATOMSPAN_NAMESPACE::detail
