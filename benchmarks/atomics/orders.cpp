// The stronger orders, beside libcu++ at the same order and scope: reference against reference.
#include "benchmarks/atomics/operations.hpp"

namespace bench {
namespace {

template <class Op, memory_order Order, thread_scope Scope, bool Checked = false>
struct ordered : Op {
  static constexpr memory_order order = Order;
  static constexpr thread_scope scope = Scope;
  static constexpr bool through_view = Checked;
};

template <class Op, memory_order Order, thread_scope Scope = thread_scope::device>
void ordered_row(const std::string& name) {
  constexpr double level = 1 / 1.05;
  row<ordered<Op, Order, Scope>>(name, {{peer::libcu, {level, level, level}}},
                                 {many_bins, few_bins, shared_bins});
}

}  // namespace

void run_orders() {
  constexpr auto acquire = memory_order::acquire;
  constexpr auto release = memory_order::release;
  constexpr auto acq_rel = memory_order::acq_rel;
  constexpr auto seq_cst = memory_order::seq_cst;
  start_table("Stronger orders");
  ordered_row<add<int>, acquire>("i32 add, acquire");
  ordered_row<add<int>, release>("i32 add, release");
  ordered_row<add<int>, acq_rel>("i32 add, acq_rel");
  ordered_row<add<int>, seq_cst>("i32 add, seq_cst");
  ordered_row<add<int>, seq_cst, thread_scope::system>("i32 add, seq_cst, system");
  ordered_row<load<int>, acquire>("i32 load, acquire");
  ordered_row<load<int>, seq_cst>("i32 load, seq_cst");
  ordered_row<store<int>, release>("i32 store, release");
  // The bounds check keeps the fence from starting until the index has arrived.
  row<ordered<store<int>, release, thread_scope::device, true>>(
      "i32 store, release, checked view", {}, {many_bins, few_bins, shared_bins});
  ordered_row<store<int>, seq_cst>("i32 store, seq_cst");
  ordered_row<exchange<int>, acq_rel>("i32 exchange, acq_rel");
  ordered_row<compare_exchange<int>, acq_rel>("i32 compare-exchange, acq_rel");
  ordered_row<add<unsigned long long>, acq_rel>("u64 add, acq_rel");
  ordered_row<add<float>, acq_rel>("f32 add, acq_rel");
  ordered_row<maximum<float>, acq_rel>("f32 max, acq_rel");
  ordered_row<add<std::uint16_t>, acq_rel>("u16 add, acq_rel");
}

}  // namespace bench
