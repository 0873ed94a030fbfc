// What is done to every cell of a grid, by host threads or by a kernel.
#pragma once

#include <atomspan/exact/rounding.hpp>
#include <atomspan/span/spans.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// The marks are cleared afterwards, since every thread reads them.
struct clearing {
  template <class Format>
  ATOMSPAN_FUNCTION void operator()(const cell_words& words, const used_planes<Format>& used,
                                    index_t /*cell*/) const {
    for (int plane = used.first; plane <= used.last; ++plane) {
      if (used.has(plane)) words[plane] = 0;
    }
    if (used.specials) words[Format::specials] = 0;
  }
};

struct settling {
  template <class Format>
  ATOMSPAN_FUNCTION void operator()(const cell_words& words, const used_planes<Format>& used,
                                    index_t cell) const {
    if (cell == 0) settle_marks<Format>(words);
    detail::settle_cell(words, used);
  }
};

template <class T, int Rank>
struct rounding_into {
  template <class Format>
  ATOMSPAN_FUNCTION void operator()(const cell_words& words, const used_planes<Format>& used,
                                    index_t cell) const {
    write_own(word_at(contiguous ? out.data() + cell : &out.begin()[cell]),
              to_word(detail::rounded_sum(words, used)));
  }

  strided_span<T, Rank, bounds::unchecked> out;
  bool contiguous;  // and so needs no division
};

/// Does the pass to every `step`th cell of [first, last).
template <class Format, class Pass>
ATOMSPAN_FUNCTION void pass_over(const cell_words& grid, const Pass& pass, index_t first,
                                 index_t last, index_t step) {
  const used_planes<Format> used(grid);
  for (index_t cell = first; cell < last; cell += step) pass(grid + cell, used, cell);
}

}  // namespace ATOMSPAN_NAMESPACE::detail
