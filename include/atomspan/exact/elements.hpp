// The policy that gives a view exact sums for elements.
#pragma once

#include <atomspan/exact/rounding.hpp>
#include <atomspan/views/cell_elements.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Calls add(term) with this lane's term or a warp's, unless another lane does.
template <class Format, class Quick, class Add>
ATOMSPAN_FUNCTION void combine_terms(const cell_words& words, term<Format> own, bool alone,
                                     Quick quick, const Add& add) {
  if constexpr (target::is_gpu && !ATOMSPAN_UNOPTIMISED) {
    // Every thread's own memory has the same addresses.
    detail::combine<add_scaled>(
        &words[own.plane], own.scaled, alone || target::is_private(words.address), quick,
        [&](scaled_t<Format> total, int lanes)
            ATOMSPAN_INLINED { add(term<Format>{own.plane, total, lanes}); });
  } else {
    add(own);
  }
}

namespace exposed {
template <class T, class Format, class Faults>
struct exact_cell : cell_words {
  using element_type = T;
  using value_type = typename Format::number;

  /// A value that is no ordinary term is recorded or reported here, and leaves a zero.
  ATOMSPAN_FUNCTION term<Format> term_for(value_type value) const {
    return detail::term_of<Format>(value, [&]() ATOMSPAN_INLINED { take_unusual(value); });
  }

  ATOMSPAN_FUNCTION void add(value_type value) const {
    detail::combine_terms(*this, term_for(value), false, never_quick{},
                          [&](term<Format> total)
                              ATOMSPAN_INLINED { detail::add_term(*this, total); });
  }

  Faults faults;

 private:
  ATOMSPAN_FUNCTION void take_unusual(value_type value) const {
    if (!Format::is_fixed || is_nan(value)) {
      const lib::int64_t infinity = is_negative(value) ? minus_infinity : plus_infinity;
      add_specials<Format>(*this, is_nan(value) ? plus_infinity | minus_infinity : infinity);
    } else {
      const int exponent = static_cast<int>(magnitude_bits(value) >> fraction_bits<value_type>);
      faults.report({fault_kind::term, Format::lowest,
                     exponent == 0 ? Format::high : exponent + 1 - Format::beyond, Format::high});
    }
  }
};

/// What indexing an `exact_span` gives.
template <class Cell, class Format>
class exact_element {
  friend cell_access;
  static constexpr bool writable = !lib::is_const_v<typename Cell::element_type>;

 public:
  using value_type = typename Cell::value_type;

  template <class... Parts>
  ATOMSPAN_FUNCTION explicit exact_element(of_cell /*tag*/, Parts... parts) : cell_{parts...} {}
  exact_element(const exact_element&) = default;
  exact_element& operator=(const exact_element&) = delete;

  // clang-format off
  ATOMSPAN_FUNCTION void store_add(value_type v) const requires writable { cell_access::with_cell(*this, v, adding{v}); }
  ATOMSPAN_FUNCTION void store_sub(value_type v) const requires writable { store_add(negated(v)); }
  ATOMSPAN_FUNCTION void operator+=(value_type v) const requires writable { store_add(v); }
  ATOMSPAN_FUNCTION void operator-=(value_type v) const requires writable { store_sub(v); }
  // clang-format on

  /// The rounded sum, once no thread updates it.
  ATOMSPAN_FUNCTION value_type value() const {
    value_type sum = 0;
    cell_access::with_cell(*this, 0, [&](const cell_words& words) ATOMSPAN_INLINED {
      sum = detail::rounded_sum(words, used_planes<Format>(words));
    });
    return sum;
  }

  /// Readies the sum's words for a merge, once no thread uses it. `exact_sums::words` does so.
  ATOMSPAN_FUNCTION void settle() const
    requires writable
  {
    cell_access::with_cell(*this, 0, [](const cell_words& words) ATOMSPAN_INLINED {
      settle_marks<Format>(words);
      detail::settle_cell(words, used_planes<Format>(words));
    });
  }

 private:
  // Not a lambda, since NVRTC takes a generic one for host code.
  struct adding {
    template <class Plain>
    ATOMSPAN_FUNCTION void operator()(const Plain& cell) const {
      cell.add(value);
    }
    value_type value;
  };

  Cell cell_;
};

template <class Format>
struct exact_elements : cell_elements<exact_elements<Format>> {
  template <class T>
  using handle = cell_words;
  template <class Cell>
  using element = exact_element<Cell, Format>;

  template <class T, class Layout, class Faults>
  ATOMSPAN_FUNCTION static exact_cell<T, Format, Faults> make_cell(
      const cell_words& words, const Layout& /*layout*/, const per_axis<Layout::rank>& /*at*/,
      const Faults& faults) {
    return {words, faults};
  }
};
}  // namespace exposed

}  // namespace ATOMSPAN_NAMESPACE::detail
