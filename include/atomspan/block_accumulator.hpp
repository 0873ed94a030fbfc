// Scatter's handling of contention, inside a kernel of your own. scatter.hpp includes it.
#pragma once

#include <atomspan/core/language.hpp>
#if ATOMSPAN_HAS_CXX20

#include <atomspan/atomic_span.hpp>
#include <atomspan/reduce/accumulator_element.hpp>
#include <atomspan/reduce/block_table.hpp>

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
  using Reducer = detail::reducer_for<Op, T>;
  using State = typename Reducer::state;
  using table = detail::block_table<Reducer, detail::remaining_threads>;
  using element = detail::accumulator_element<block_accumulator, T, Op>;
  friend element;

 public:
  template <class U, detail::lib::size_t Count>
  ATOMSPAN_FUNCTION block_accumulator(U (&storage)[Count], Span out, Op /*op*/)
      : block_accumulator(storage, sizeof storage, out, extent_in_memory(out)) {}

  template <class U, bounds Bounds>
  ATOMSPAN_FUNCTION block_accumulator(device_span<U, 1, Bounds> storage, Span out, Op /*op*/)
      : block_accumulator(storage.data(), storage.size() * index_t{sizeof(U)}, out,
                          extent_in_memory(out)) {}

  block_accumulator(const block_accumulator&) = delete;
  block_accumulator& operator=(const block_accumulator&) = delete;

  /// After a flush it leaves the storage alone, which the kernel may have put to another use.
  ATOMSPAN_FUNCTION ~block_accumulator() {
    if (!unflushed_.empty()) table_.drain(unflushed_, sink{lowest_});
  }

  template <class... Index>
  ATOMSPAN_FUNCTION element operator()(Index... indices) const {
    return {*this, atomspan::relaxed_view(out_)(indices...).address()};
  }
  template <class Index>
  ATOMSPAN_FUNCTION element operator[](Index index) const {
    return (*this)(index);
  }

  /// Applies what has been gathered. The accumulator can be used again afterwards.
  ATOMSPAN_FUNCTION void flush() const {
    table_.flush_copies(sink{lowest_});
    unflushed_ = {};
  }

 private:
  /// A key is a distance from the lowest address, whatever the rank and strides.
  struct key_range {
    T* lowest;
    index_t count;
  };

  struct sink {
    ATOMSPAN_FUNCTION void operator()(index_t key, State state) const {
      detail::commit_element<Reducer>(lowest + key, state);
    }
    T* lowest;
  };

  ATOMSPAN_FUNCTION static key_range extent_in_memory(const Span& out) {
    if (out.empty()) return {out.data(), 0};
    key_range keys{out.data(), 1};
    for (int axis = 0; axis < Span::rank; ++axis) {
      const index_t reach = (out.extent(axis) - 1) * out.stride(axis);
      keys.lowest += reach < 0 ? reach : 0;
      keys.count += reach < 0 ? -reach : reach;
    }
    return keys;
  }

  ATOMSPAN_FUNCTION static table table_in(void* storage, index_t bytes, index_t keys) {
    const index_t skipped =
        (alignof(State) - detail::misalignment(storage, alignof(State))) % alignof(State);
    // A thread's own array cannot be the block's table.
    if (bytes <= skipped || detail::target::is_private(storage)) return {storage, {}};
    return {static_cast<char*>(storage) + skipped,
            detail::table_with_copies<State>(keys, bytes - skipped)};
  }

  ATOMSPAN_FUNCTION block_accumulator(void* storage, index_t bytes, Span out, key_range keys)
      : out_(out), lowest_(keys.lowest), table_(table_in(storage, bytes, keys.count)) {}

  ATOMSPAN_FUNCTION void take(T* address, State state) const {
    if (address == nullptr) return;  // the span has dropped it
    const unsigned slot = table_.find(address - lowest_);
    if (slot == table::absent) {
      detail::commit_element<Reducer>(address, state);
    } else {
      table_.update(slot, state);
      unflushed_.include(slot);
    }
  }

  Span out_;
  T* lowest_;
  table table_;
  mutable detail::slot_range unflushed_;
};

}  // namespace ATOMSPAN_NAMESPACE

#endif
