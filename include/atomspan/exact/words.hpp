// Where the words of exact sums lie, and which of their planes are in use.
//
// After the planes comes a mark for each, so that rounding and clearing can skip most of them. A
// mark is half a word, and any but zero means yes, so adding two grids merges marks too.
#pragma once

#include <atomspan/atomic/reference.hpp>
#include <atomspan/exact/format.hpp>
#include <atomspan/span/policies.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

namespace exposed {
/// One cell's words. Distances are in bytes, which spares a kernel some arithmetic.
struct cell_words {
  ATOMSPAN_FUNCTION constexpr cell_words operator+(index_t cells) const {
    return {address + cells, plane_bytes, marks, mark_bytes};
  }
  ATOMSPAN_FUNCTION lib::int64_t& operator[](int plane) const {
    return at(address, plane, plane_bytes);
  }
  ATOMSPAN_FUNCTION unsigned& mark(int plane) const {
    return reinterpret_cast<unsigned&>(at(marks, plane, mark_bytes));
  }

  ATOMSPAN_FUNCTION static lib::int64_t& at(lib::int64_t* first, int step, index_t bytes) {
    return *reinterpret_cast<lib::int64_t*>(reinterpret_cast<char*>(first) +
                                            static_cast<unsigned>(step) * bytes);
  }

  lib::int64_t* address = nullptr;  // in plane 0
  index_t plane_bytes = 0;
  lib::int64_t* marks = nullptr;
  unsigned mark_bytes = 0;
};
}  // namespace exposed

/// Among a few planes, marks would cost more than they save.
template <class Format>
inline constexpr bool has_marks = Format::planes > 4;

/// A small grid has one mark for all its planes, and so is hardly larger than its cells.
template <class Format>
ATOMSPAN_FUNCTION constexpr int mark_count(index_t cells) {
  if (!has_marks<Format> || cells == 0) return 0;
  return cells < 64 ? 1 : Format::planes;
}

template <class Format>
ATOMSPAN_FUNCTION constexpr index_t word_count(index_t cells) {
  return Format::planes * cells + mark_count<Format>(cells);
}

/// A shape that cannot be is a fault.
template <class Format, int Rank>
ATOMSPAN_FUNCTION constexpr index_t count_cells(const per_axis<Rank>& extents) {
  check_extents(extents, most_elements<lib::int64_t> / Format::planes - 1, fatal_faults{});
  return extents.product();
}

template <class Format>
ATOMSPAN_FUNCTION constexpr cell_words first_cell(lib::int64_t* words, index_t cells) {
  return {words, 8 * cells, words + Format::planes * cells,
          mark_count<Format>(cells) > 1 ? 8U : 0U};
}

template <class Word>
ATOMSPAN_FUNCTION auto shared_word(Word& word) {
  return make_relaxed_ref<thread_scope::device>(word);
}

/// Every update asks, so the answer must come from the nearest cache. One that is out of date can
/// only be a no, since marks are not cleared while a kernel adds.
ATOMSPAN_FUNCTION unsigned read_mark(const cell_words& words, int plane) {
  return make_relaxed_ref<thread_scope::block>(words.mark(plane)).load();
}

/// Says that a term's worth of planes, from this one up, are in use.
template <class Format>
ATOMSPAN_FUNCTION void mark(const cell_words& words, int plane) {
  if constexpr (has_marks<Format>) {
    if (read_mark(words, plane) == 0) [[unlikely]]
      shared_word(words.mark(plane)).store(1);
  }
}

/// The planes in which a word may be other than zero.
template <class Format>
class used_planes {
 public:
  ATOMSPAN_FUNCTION explicit used_planes(const cell_words& words) {
    if (!has_marks<Format>) return;
    first = Format::planes;
    last = -1;
    bits_ = 0;
    ATOMSPAN_NO_UNROLL
    for (int plane = 0; plane <= Format::top; ++plane) {
      if (read_mark(words, plane) == 0) continue;
      first = lesser(first, plane);
      last = lesser(plane + Format::term_digits - 1, Format::top);
      for (int reached = plane; reached <= last; ++reached) bits_ |= bit(reached);
    }
    specials = read_mark(words, Format::specials) != 0;
  }

  /// For a plane from `first` to `last`.
  ATOMSPAN_FUNCTION bool has(int plane) const { return (bits_ & bit(plane)) != 0; }

  int first = 0;
  int last = Format::top;
  bool specials = true;

 private:
  /// A double's top planes share their bits with the lowest, which errs on the safe side.
  ATOMSPAN_FUNCTION static lib::uint64_t bit(int plane) { return lib::uint64_t{1} << (plane & 63); }

  lib::uint64_t bits_ = ~lib::uint64_t{0};
};

}  // namespace ATOMSPAN_NAMESPACE::detail
