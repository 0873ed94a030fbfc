// Scatter's handling of contention, inside a kernel of your own. scatter.hpp includes it.
#pragma once

#include <atomspan/atomic_span.hpp>
#include <atomspan/detail/scatter/block_table.hpp>

namespace ATOMSPAN_NAMESPACE {

namespace detail {

namespace exposed {
/// Takes the accumulator's operation, under the reference's name for it, and returns nothing.
template <class Accumulator, class T, class Op>
class accumulator_element {
  using operand = operand_t<T>;
  static constexpr bool exact = integer<T>;

 public:
  ATOMSPAN_FUNCTION accumulator_element(const Accumulator& owner, T* address)
      : owner_(owner), address_(address) {}

  ATOMSPAN_FUNCTION void update(operand value) const {
    owner_.take(address_, detail::to_partial<T>(value));
  }

  // clang-format off
  ATOMSPAN_FUNCTION void store_sub(operand v) const requires one_of<Op, add_op> { owner_.take(address_, negated(detail::to_partial<T>(v))); }
  ATOMSPAN_FUNCTION void store_add(operand v) const requires one_of<Op, add_op> { update(v); }
  ATOMSPAN_FUNCTION void store_mul(operand v) const requires one_of<Op, multiply_op> { update(v); }
  ATOMSPAN_FUNCTION void store_and(operand v) const requires one_of<Op, and_op> { update(v); }
  ATOMSPAN_FUNCTION void store_or(operand v) const requires one_of<Op, or_op> { update(v); }
  ATOMSPAN_FUNCTION void store_xor(operand v) const requires one_of<Op, xor_op> { update(v); }
  ATOMSPAN_FUNCTION void store_min(operand v) const requires(one_of<Op, fmin_op> || (exact && one_of<Op, minimum_op>)) { update(v); }
  ATOMSPAN_FUNCTION void store_max(operand v) const requires(one_of<Op, fmax_op> || (exact && one_of<Op, maximum_op>)) { update(v); }
  ATOMSPAN_FUNCTION void store_fminimum(operand v) const requires(!exact && one_of<Op, minimum_op>) { update(v); }
  ATOMSPAN_FUNCTION void store_fmaximum(operand v) const requires(!exact && one_of<Op, maximum_op>) { update(v); }
  ATOMSPAN_FUNCTION void operator+=(operand v) const requires one_of<Op, add_op> { update(v); }
  ATOMSPAN_FUNCTION void operator-=(operand v) const requires one_of<Op, add_op> { store_sub(v); }
  ATOMSPAN_FUNCTION void operator&=(operand v) const requires one_of<Op, and_op> { update(v); }
  ATOMSPAN_FUNCTION void operator|=(operand v) const requires one_of<Op, or_op> { update(v); }
  ATOMSPAN_FUNCTION void operator^=(operand v) const requires one_of<Op, xor_op> { update(v); }
  // clang-format on

 private:
  const Accumulator& owner_;
  T* address_;
};
}  // namespace exposed

}  // namespace detail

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
  using Partial = detail::partial_t<T>;
  using table = detail::block_table<Partial, Op, detail::remaining_threads>;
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
    ATOMSPAN_FUNCTION void operator()(index_t key, Partial partial) const {
      detail::commit<Op>(lowest + key, partial);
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
        (alignof(Partial) - detail::misalignment(storage, alignof(Partial))) % alignof(Partial);
    if (bytes <= skipped) return {storage, {}};
    return {static_cast<char*>(storage) + skipped,
            detail::table_with_copies<Partial>(keys, bytes - skipped)};
  }

  ATOMSPAN_FUNCTION block_accumulator(void* storage, index_t bytes, Span out, key_range keys)
      : out_(out), lowest_(keys.lowest), table_(table_in(storage, bytes, keys.count)) {}

  ATOMSPAN_FUNCTION void take(T* address, Partial partial) const {
    if (address == nullptr) return;  // a watched span has dropped it
    const unsigned slot = table_.find(address - lowest_);
    if (slot == table::absent) {
      detail::commit<Op>(address, partial);
    } else {
      table_.update(slot, partial);
      unflushed_.include(slot);
    }
  }

  Span out_;
  T* lowest_;
  table table_;
  mutable detail::slot_range unflushed_;
};

}  // namespace ATOMSPAN_NAMESPACE
