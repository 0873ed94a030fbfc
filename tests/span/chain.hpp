// Runs a chain of view operations that is given as integers, so that ranks change at run time.
#pragma once

#include <atomspan/fault_log.hpp>

// Inlined into one kernel, the many ranks and patterns would take nvcc many minutes.
#define OUT_OF_LINE __attribute__((noinline)) ATOMSPAN_HOST_DEVICE

namespace testing {

using atomspan::index_t;

enum step_kind { slice_step, reshape_step, ravel_step, reverse_axes_step, permute_step };

/// A span of any rank. Rank 0 is a single element.
template <class T, class Faults>
class any_span {
  template <int Rank>
  using shape = atomspan::detail::per_axis<Rank>;

 public:
  ATOMSPAN_HOST_DEVICE any_span(const T* data, const index_t* lengths, index_t axes, Faults faults)
      : data_(data), rank(static_cast<int>(axes)), faults_(faults) {
    for (int axis = 0; axis < rank; ++axis) extents[axis] = lengths[axis];
  }

  OUT_OF_LINE void apply(index_t kind, const index_t* words, index_t count) {
    visit([&](auto span) { apply_to(span, kind, words, count); });
  }

  template <class Span>
  OUT_OF_LINE void apply_to(const Span& span, index_t kind, const index_t* words, index_t count) {
    if (kind == slice_step) {
      slice(span, words);
    } else if (kind == reshape_step) {
      if (count == 1) keep(span.reshape(words[0]));
      if (count == 2) keep(span.reshape(words[0], words[1]));
      if (count == 3) keep(span.reshape(words[0], words[1], words[2]));
      if (count == 4) keep(span.reshape(words[0], words[1], words[2], words[3]));
    } else if (kind == ravel_step) {
      keep(span.ravel());
    } else if (kind == reverse_axes_step) {
      keep(span.transpose());
    } else {
      permute(span, words);
    }
  }

  /// Writes the elements as iteration finds them, and returns whether negative indices agree.
  OUT_OF_LINE bool list(T* out) {
    bool agree = true;
    if (rank == 0) *out = scalar_;
    visit([&](auto span) {
      index_t count = 0;
      for (const T element : span) {
        index_t at[span.rank] = {};
        index_t rest = count;
        for (int axis = span.rank - 1; axis >= 0; --axis) {
          at[axis] = rest % span.extent(axis) - span.extent(axis);
          rest /= span.extent(axis);
        }
        agree = agree && same(span(at), element) && same(span.begin()[count], element);
        out[count++] = element;
      }
      agree = agree && count == span.size();
    });
    return agree;
  }

 private:
  ATOMSPAN_HOST_DEVICE static bool same(const T& a, const T& b) {
    return atomspan::detail::to_word(a) == atomspan::detail::to_word(b);
  }

  template <int Rank = 1, class Function, class... Axes>
  ATOMSPAN_HOST_DEVICE void visit(const Function& function, Axes... axes) {
    using namespace atomspan;
    if (rank == Rank) {
      const auto with_faults = [&](auto span) {
        function(
            detail::view_access::rebind<bounds::wraparound, detail::plain_elements>(span, faults_));
      };
      if (dense_) {
        with_faults(device_span<const T, Rank>(data_, extents[0], extents[axes]...));
      } else {
        with_faults(strided_span<const T, Rank>(data_, shape<Rank>{extents[0], extents[axes]...},
                                                shape<Rank>{strides_[0], strides_[axes]...}));
      }
    } else if constexpr (Rank < 4) {
      visit<Rank + 1>(function, axes..., Rank);
    }
  }

  ATOMSPAN_HOST_DEVICE void keep(const T& element) {
    scalar_ = element;
    rank = 0;
  }

  template <class Span>
    requires requires { Span::rank; }
  ATOMSPAN_HOST_DEVICE void keep(const Span& span) {
    data_ = span.data();
    rank = Span::rank;
    dense_ = std::is_pointer_v<decltype(span.begin())>;
    for (int axis = 0; axis < Span::rank; ++axis) {
      extents[axis] = span.extent(axis);
      strides_[axis] = span.stride(axis);
    }
  }

  /// A part is four words: -1 and an index, or a mask of the fields given and then all three.
  OUT_OF_LINE static atomspan::range range_of(const index_t* part) {
    using atomspan::none;
    const auto with_step = [&](auto start, auto stop) {
      return (part[0] & 4) != 0 ? atomspan::range{start, stop, part[3]}
                                : atomspan::range{start, stop};
    };
    if ((part[0] & 1) != 0)
      return (part[0] & 2) != 0 ? with_step(part[1], part[2]) : with_step(part[1], none);
    return (part[0] & 2) != 0 ? with_step(none, part[2]) : with_step(none, none);
  }

  template <class Span, class... Parts>
  OUT_OF_LINE void slice(const Span& span, const index_t* words, Parts... parts) {
    if constexpr (std::is_pointer_v<decltype(span.begin())>) {
      // Slicing begins with this conversion anyway, and sharing the rest halves the build.
      using layout = atomspan::detail::strided<Span::rank>;
      slice(atomspan::detail::view_t<const T, layout, atomspan::bounds::wraparound,
                                     atomspan::detail::plain_elements, Faults>(span),
            words);
    } else if constexpr (sizeof...(Parts) == Span::rank) {
      keep(span.slice(parts...));
    } else if (words[0] < 0) {
      slice(span, words + 4, parts..., words[1]);
    } else {
      slice(span, words + 4, parts..., range_of(words));
    }
  }

  template <class Span, class... Axes>
  ATOMSPAN_HOST_DEVICE void permute(const Span& span, const index_t* words, Axes... axes) {
    if constexpr (sizeof...(Axes) == Span::rank) {
      keep(span.transpose(axes...));
    } else {
      permute(span, words + 1, axes..., words[0]);
    }
  }

  const T* data_;

 public:
  int rank;
  index_t extents[4] = {};

 private:
  index_t strides_[4] = {};
  bool dense_ = true;
  T scalar_{};
  Faults faults_;
};

}  // namespace testing
