// Everything that a back end supplies. Including this checks it, for the pass being compiled.
#pragma once

#include <atomspan/core/fault.hpp>
#include <atomspan/core/memory_model.hpp>
#include <atomspan/core/operations.hpp>
#include ATOMSPAN_PLATFORM_ARCH(block.hpp)
#include ATOMSPAN_PLATFORM_ARCH(fault.hpp)
#include ATOMSPAN_PLATFORM_ARCH(lanes.hpp)
#include ATOMSPAN_PLATFORM_ARCH(native.hpp)
#include ATOMSPAN_TARGET_ARCH(block.hpp)
#include ATOMSPAN_TARGET_ARCH(fault.hpp)
#include ATOMSPAN_TARGET_ARCH(lanes.hpp)
#include ATOMSPAN_TARGET_ARCH(native.hpp)
#if ATOMSPAN_HAS_GPU
#include ATOMSPAN_PLATFORM_ARCH(placed.hpp)
#include ATOMSPAN_PLATFORM_RUNTIME(queries.hpp)
#endif

namespace ATOMSPAN_NAMESPACE::detail::duties {

template <class Given, class Wanted>
concept is = lib::is_same_v<lib::remove_cvref_t<Given>, Wanted>;

inline constexpr thread_scope scope = thread_scope::device;

/// core/*/arithmetic.hpp: each rounds once, to nearest even, whatever the compiler's flags.
template <class Float>
concept arithmetic = requires(Float a, float wide, binary16 narrow) {
  { target::exact_sum(a, a) } -> is<Float>;
  { target::exact_product(a, a) } -> is<Float>;
  { target::exact_fma(1.0, 1.0, 1.0) } -> is<double>;
  { target::sum_of(int96{}, int96{}) } -> is<int96>;
  { target::leading_zeros(1ULL) } -> is<int>;  // of any but 0
  { target::to_double(wide) } -> is<double>;
  { target::to_float(narrow) } -> is<float>;
  { target::to_binary16(wide) } -> is<binary16>;
};

/// Reached through arch/*/native.hpp. With these alone, every atomic operation works.
template <class Word>
concept accesses = requires(Word* word, Word value, memory_order order) {
  // The sizes in bytes that compare_exchange takes. Loads and stores take smaller ones too.
  { target::narrowest_update } -> is<lib::size_t>;
  { target::widest_update } -> is<lib::size_t>;
  // The least scope for the update of a word that holds a narrower element.
  { target::neighbour_scope } -> is<thread_scope>;
  { target::load<scope>(word, order) } -> is<Word>;
  target::store<scope>(word, value, order);
  { target::compare_exchange<scope>(word, value, value, order) } -> is<Word>;  // what it found
  target::fence<scope>(order);
  // Around an update of several steps. The first gives the order of each step.
  { target::begin_steps<scope>(order) } -> is<memory_order>;
  target::end_steps<scope>(order);
  // A thread's own memory, where atomic instructions may not reach.
  { target::is_private(word) } -> is<bool>;
  { target::read_own(word) } -> is<Word>;
  target::write_own(word, value);
  { target::is_shared(word) } -> is<bool>;
  // Its sleep() follows a lost swap. If it is void, each lane retries at once and alone.
  typename target::back_off;
  // Between the polls of a wait.
  target::pause(1U);
  // Evenly spread bits, or always 0. They come from a clock, since a thread's number or operand may
  // be the same for all updates of an address.
  { target::draw_lot() } -> is<unsigned>;
};

/// arch/*/native.hpp. All five may say no.
template <class Op, class Number>
concept instructions = requires(Op op, Number* cell, Number value, memory_order order) {
  { target::has_instruction<scope, assume::nothing, Op, Number> } -> is<bool>;
  { target::has_shared_instruction<Op, Number> } -> is<bool>;
  { target::always_has_instruction<Op, Number> } -> is<bool>;  // whatever the address and operand
  { target::has_integer_extremum } -> is<bool>;
  {
    target::try_instruction<scope, assume::nothing, result::wanted>(op, cell, value, order, value)
  } -> is<bool>;
};

/// arch/*/fault.hpp
template <class Fault>
concept faults = requires(Fault what) {
  target::fail(what);  // never returns
  target::pretend_to_use(1U);
  { target::position() } -> is<grid_position>;
};

/// arch/*/lanes.hpp. A converged_lanes is the lanes that run together where it is made, or none,
/// and all of them make each call. On the host, a warp is one thread.
template <class Mask>
concept lanes = requires(const target::converged_lanes group, Mask mask, bool found) {
  { target::own_lane() } -> is<int>;
  { target::lanes_to_own() } -> is<Mask>;  // with it
  { target::count_of(mask) } -> is<int>;
  { target::highest_of(mask) } -> is<int>;  // -1 of none
  target::converged_lanes(nullptr);
  { group.mask() } -> is<Mask>;
  { group.is_whole() } -> is<bool>;  // the first 32 lanes or more, with no gap
  { group.where(true) } -> is<Mask>;
  { group.matching(1ULL) } -> is<Mask>;
  { group.read(1U, 1) } -> is<unsigned>;
  // From that many lanes below, but from none below the third argument: then its own, not found.
  { group.read_below(1U, 1, 0, found) } -> is<unsigned>;
  group.meet();  // shows each lane the others' writes
};

/// arch/*/block.hpp. On the host, a block is one thread.
template <class Count>
concept blocks = requires {
  { target::block_thread() } -> is<unsigned>;
  { target::block_threads() } -> is<unsigned>;
  { target::block_number() } -> is<unsigned>;
  { target::grid_blocks() } -> is<Count>;
  target::block_barrier();
  { target::meet_remaining() } -> is<bool>;
  { target::device_memory_is_faster } -> is<bool>;  // whether that assumption changes any code
};

static_assert(arithmetic<float> && arithmetic<double>);
static_assert(accesses<unsigned> && accesses<unsigned long long>);
static_assert(instructions<add_op, float> && instructions<exchange_op, unsigned>);
static_assert(faults<fault> && lanes<target::lane_mask> && blocks<unsigned long long>);

#if ATOMSPAN_HAS_GPU
/// arch/*/block.hpp, for scatter's kernels. Every lane of the warp makes the last three calls.
template <class Mask>
concept warps = requires {
  { platform::dynamic_shared_memory() } -> is<void*>;
  platform::follow_last_kernel(true);  // waits for it, if this one was launched early
  { platform::warp_lanes() } -> is<unsigned>;
  { platform::lanes_where(true) } -> is<Mask>;
  { platform::from_lane(1U, 1) } -> is<unsigned>;
  { platform::from_lane_below(1U, 1U) } -> is<unsigned>;
};

/// arch/*/placed.hpp, for the same. Unless it is void, it has the members of `general_access` in
/// scatter/words.hpp.
template <class Word>
concept places = requires { typename platform::placed_access<scope, Word>; };

/// core/*/arithmetic.hpp, for the same. No flag makes it flush a subnormal.
template <class Wide>
concept conversions = requires(Wide wide) {
  { platform::nearest_float(wide) } -> is<float>;
  typename platform::enclosed_sum;  // void if no instruction can round up or down
};

/// runtime/*/queries.hpp, of the current device. Its api.hpp spells the calls that vendors share.
template <class Pointer>
concept queries = requires(Pointer pointer) {
  { describe_memory(pointer) } -> is<memory_facts>;
  { is_ordinary_device_memory(pointer) } -> is<bool>;
  { allocation_id(pointer) } -> is<std::optional<unsigned long long>>;
  { has_memory_pools() } -> is<bool>;
  { reset_destroys_pools } -> is<bool>;
  { multiprocessor_count() } -> is<int>;
  { most_shared_bytes() } -> is<int>;
  allow_shared_bytes(pointer, 1U);
  { try_launch_early(pointer, 1U, 1U, nullptr, 1U, gpu_stream{}) } -> is<bool>;
};

static_assert(warps<platform::lane_mask> && places<unsigned> && conversions<double> &&
              queries<const void*>);
#endif

}  // namespace ATOMSPAN_NAMESPACE::detail::duties
