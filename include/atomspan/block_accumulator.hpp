// Scatter's handling of contention, inside a kernel of your own. scatter.hpp includes it.
#pragma once

#include <atomspan/core/language.hpp>
#if ATOMSPAN_HAS_CXX20

#include <atomspan/atomic_span.hpp>
#include <atomspan/exact/accumulator_output.hpp>
#include <atomspan/reduce/accumulator_element.hpp>
#include <atomspan/reduce/accumulator_output.hpp>
#include <atomspan/reduce/accumulator_table.hpp>

namespace ATOMSPAN_NAMESPACE {

/// Gathers a block's updates of `out` in shared memory, and applies them at `flush()`.
///
///     __shared__ float storage[8192];
///     block_accumulator sums(storage, out, op::add);
///     for (...) sums[key] += value;
///     sums.flush();
///
/// The constructor and `flush()` are barriers, for every thread that has not returned from the
/// kernel. A thread that leaves without a flush applies its updates on the way out, more slowly.
/// `storage` is an array or a span of any type and size. `out` is a span of any rank, watched or
/// not, and is indexed under its own policy. On the host, a block is one thread with its own
/// storage.
template <class Span, class Op>
class block_accumulator {
  using T = typename Span::element_type;
  static_assert(detail::reduces<Op, T>,
                "atomspan: an accumulator needs a writable number type and an operation of op:: "
                "that suits it and can be applied in any order");
#if defined(__HIP_CPU_RT__)
  static_assert(sizeof(T) == 0,
                "atomspan: under HIP-CPU a block's threads would clear each other's updates in an "
                "accumulator; update through relaxed_view(out) instead");
#endif
  using output = detail::accumulator_output<Span, Op>;
  using table = typename output::table;
  using State = typename output::reducer::state;
  template <class, class, class>
  friend class detail::exposed::accumulator_element;

 public:
  template <class U, detail::lib::size_t Count>
  ATOMSPAN_FUNCTION block_accumulator(U (&storage)[Count], Span out, Op /*op*/)
      : block_accumulator(storage, sizeof storage, alignof(U), out) {}

  template <class U, bounds Bounds>
  ATOMSPAN_FUNCTION block_accumulator(device_span<U, 1, Bounds> storage, Span out, Op /*op*/)
      : block_accumulator(storage.data(), storage.size() * index_t{sizeof(U)}, alignof(U), out) {}

  block_accumulator(const block_accumulator&) = delete;
  block_accumulator& operator=(const block_accumulator&) = delete;

  ATOMSPAN_FUNCTION ~block_accumulator() { table_.drain(out_); }

  template <class... Index>
  ATOMSPAN_FUNCTION auto operator()(Index... indices) const {
    using Element = decltype(out_.elements()(indices...));
    return detail::accumulator_element<block_accumulator, Element, Op>{*this, out_.elements(),
                                                                       indices...};
  }
  template <class Index>
  ATOMSPAN_FUNCTION auto operator[](Index index) const {
    return (*this)(index);
  }

  /// Applies what has been gathered. The accumulator can be used again afterwards.
  ATOMSPAN_FUNCTION void flush() const { table_.flush(out_); }

 private:
  ATOMSPAN_FUNCTION static table table_in(void* storage, index_t bytes, unsigned alignment,
                                          index_t keys) {
    const unsigned past =
        alignment >= alignof(State) ? 0 : detail::misalignment(storage, alignof(State));
    const index_t skipped = past == 0 ? 0 : alignof(State) - past;
    // A thread's own array cannot be the block's table.
    const bool usable = bytes > skipped && !detail::target::is_private(storage);
    return {static_cast<char*>(storage) + (usable ? skipped : 0), usable ? bytes - skipped : 0,
            keys};
  }

  ATOMSPAN_FUNCTION block_accumulator(void* storage, index_t bytes, unsigned alignment, Span out)
      : out_(out), table_(table_in(storage, bytes, alignment, out_.keys())) {}

  output out_;
  mutable table table_;
};

}  // namespace ATOMSPAN_NAMESPACE

#endif
