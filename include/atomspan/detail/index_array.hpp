// Arrays of indices, and the shapes of C arrays.
#pragma once

#include <atomspan/detail/layout.hpp>

namespace atomspan::detail {

template <class I, int Count>
struct index_list {
  I value[static_cast<unsigned>(Count)];
};

// std::array's members cannot be called in a kernel, so an array is read by its bits.
template <class Array, int Rank>
struct index_list_for {};

template <class I, lib::size_t Count, int Rank>
  requires(Count == Rank && integer<lib::remove_const_t<I>>)
struct index_list_for<I[Count], Rank> {
  using type = index_list<lib::remove_const_t<I>, Rank>;
};

template <class Array, int Rank>
  requires(lib::is_aggregate_v<Array> && integer<typename Array::value_type> &&
           sizeof(Array) == Rank * sizeof(typename Array::value_type))
struct index_list_for<Array, Rank> {
  using type = index_list<typename Array::value_type, Rank>;
};

template <class Array, int Rank>
concept index_array = requires { typename index_list_for<Array, Rank>::type; };

/// Calls function(indices[0], indices[1], ...).
template <int Rank, class Array, class Function, class... Taken>
ATOMSPAN_FUNCTION constexpr decltype(auto) spread(const Array& indices, const Function& function,
                                                  Taken... taken) {
  if constexpr (sizeof...(Taken) == Rank) {
    return function(taken...);
  } else {
    const auto list = detail::bit_cast<typename index_list_for<Array, Rank>::type>(indices);
    return spread<Rank>(indices, function, taken..., list.value[sizeof...(Taken)]);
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

}  // namespace atomspan::detail
