// Arrays of indices, and the shapes of C arrays.
#pragma once

#include <atomspan/span/layout.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class Index, int Count>
struct index_list {
  Index value[static_cast<unsigned>(Count)];
};

template <class Array, int Rank>
concept c_index_array = lib::is_array_v<Array> && requires(const Array& array) {
  requires integer<lib::remove_cvref_t<decltype(array[0])>> &&
               sizeof(Array) == Rank * sizeof(array[0]);
};

template <class Array, int Rank>
concept standard_index_array = lib::is_aggregate_v<Array> && integer<typename Array::value_type> &&
                               sizeof(Array) == Rank * sizeof(typename Array::value_type);

template <class Array, int Rank>
concept index_array = c_index_array<Array, Rank> || standard_index_array<Array, Rank>;

/// Calls function(indices[0], indices[1], ...).
template <int Rank, class Array, class Function, class... Taken>
ATOMSPAN_FUNCTION constexpr decltype(auto) spread(const Array& indices, const Function& function,
                                                  Taken... taken) {
  if constexpr (sizeof...(Taken) == Rank) {
    return function(taken...);
  } else if constexpr (lib::is_array_v<Array>) {
    return detail::spread<Rank>(indices, function, taken..., indices[sizeof...(Taken)]);
  } else {
    // std::array's members cannot be called in a kernel, so it is read by its bits.
    const auto list = detail::bit_cast<index_list<typename Array::value_type, Rank>>(indices);
    return detail::spread<Rank>(list.value, function);
  }
}

/// The element type, extents and first element of a C array of any rank.
template <class T, lib::size_t... Extents>
struct c_array {
  using element = T;
  static constexpr int rank = sizeof...(Extents);

  ATOMSPAN_FUNCTION static constexpr T* first(T& only) { return __builtin_addressof(only); }
  ATOMSPAN_FUNCTION static constexpr auto extents() { return per_axis<rank>{Extents...}; }
};

template <class T, lib::size_t Next, lib::size_t... Extents>
struct c_array<T[Next], Extents...> : c_array<T, Extents..., Next> {
  ATOMSPAN_FUNCTION static constexpr auto* first(T (&array)[Next]) {
    return c_array<T, Extents..., Next>::first(array[0]);
  }
};

}  // namespace ATOMSPAN_NAMESPACE::detail
