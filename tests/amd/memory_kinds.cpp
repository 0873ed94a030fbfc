// The defaults are right where AMD drops or flushes an instruction, and false promises are not.
#include <atomspan/exact_span.hpp>

#include "support/launch.hpp"
#include "tests/amd/kinds.hpp"
#include "tests/scatter/reference.hpp"

using namespace atomspan;
using namespace testing;

namespace {

constexpr index_t cells = 8;  // whole words, even of bytes

template <class T>
T number(int value) {
  return T(static_cast<std::conditional_t<atomic_floating<T>, float, T>>(value));
}

/// The operand is the same for every thread, so any order and grouping gives the serial answer.
template <class T, thread_scope Scope, assume Assume = assume::nothing>
bool updates_land(kind memory, operation which) {
  constexpr int times = 11;
  const bool lowers =
      which == operation::min || which == operation::fminimum || which == operation::fminimum_num;
  const T start = number<T>(6);
  const bool must_not_round = which == operation::mul && atomic_floating<T>;
  const T operand = number<T>(must_not_round ? -2 : (lowers ? 3 : 13));
  const auto data = filled(memory, cells, start);
  const auto view = relaxed_view<Scope, Assume>(device_span(data.get(), cells));
  support::launch(cells * times, [=](index_t id) {
    if (id / cells % 2 == 0) {
      fetch(which, view[id % cells], operand);
    } else {
      store(which, view[id % cells], operand);
    }
  });
  T expected = start;
  for (int i = 0; i < times; ++i) expected = model(which, expected, operand);
  return std::all_of(data.get(), data.get() + cells,
                     [&](T found) { return identity_of(found) == identity_of(expected); });
}

/// Whether a scatter of ones, enough for a table and some misses, counts them all.
template <class T, class Op>
bool scatter_lands(kind memory, index_t columns, Op op) {
  constexpr index_t bins = 2000;
  constexpr index_t count = 3 * bins;
  std::vector<int> keys;
  for (index_t i = 0; i < count; ++i) keys.push_back(static_cast<int>(i * 7 % bins));
  const support::buffer<int> picks(keys);
  const auto data = filled(memory, static_cast<std::size_t>(bins * columns), number<T>(0));
  const device_span out(data.get(), bins, columns);
  if (columns == 1) {
    scatter_reduce(on_gpu{}, out.ravel(), device_span(picks.data(), count), number<T>(1), op);
  } else {
    scatter_reduce(on_gpu{}, out, device_span(picks.data(), count), number<T>(1), op);
  }
  const float expected = std::is_same_v<Op, detail::maximum_op> ? 1 : 3;
  return std::ranges::all_of(out, [&](T found) { return static_cast<float>(found) == expected; });
}

}  // namespace

TEST_CASE_TEMPLATE("the defaults are right in every kind of memory", T, std::uint8_t, unsigned,
                   long, float, double, half, bfloat16) {
  executor::counts = {};
  for (const kind memory : dropping_kinds()) {
    for (const operation which : operations_of<T>()) {
      INFO("memory ", memory, ", operation ", which);
      CHECK(updates_land<T, thread_scope::system>(memory, which));
      CHECK(updates_land<T, thread_scope::device>(memory, which));
    }
  }
  CHECK(executor::counts.dropped == 0);
}

TEST_CASE("a false assume::device_memory loses updates, on a target that drops them") {
  constexpr auto device = thread_scope::device;
  constexpr auto promise = assume::device_memory;
  CHECK(updates_land<unsigned, device, promise>(kind::ordinary, operation::bit_or));
  CHECK(updates_land<float, device, promise>(kind::ordinary, operation::max));
  for (const kind memory : dropping_kinds()) {
    CAPTURE(memory);
    constexpr bool kept = executor::keeps_device_scope;
    CHECK(updates_land<unsigned, device, promise>(memory, operation::bit_or) == kept);
    CHECK(updates_land<float, device, promise>(memory, operation::max) == kept);
    CHECK(updates_land<unsigned, device, promise>(memory, operation::add));  // PCIe carries it
  }
}

TEST_CASE("a false assume::no_subnormals flushes, and the default does not") {
  constexpr auto device = thread_scope::device;
  constexpr auto fast = assume::device_memory | assume::no_subnormals;
  const auto memory = filled(kind::ordinary, 2, 0.0F);
  float* const data = memory.get();
  support::launch(100, [=](index_t) {
    make_relaxed_ref<device, assume::device_memory>(data[0]).store_add(0x1p-140F);
    make_relaxed_ref<device, fast>(data[1]).store_add(0x1p-140F);
  });
  CHECK(data[0] == 100 * 0x1p-140F);
#if defined(__gfx1030__)
  CHECK(data[1] == data[0]);  // it has no such instruction
#else
  CHECK(data[1] == 0);
#endif
}

TEST_CASE("scatter is right in every kind of memory") {
  executor::counts = {};
  for (const kind memory : dropping_kinds()) {
    CAPTURE(memory);
    CHECK(scatter_lands<float>(memory, 1, op::add));
    CHECK(scatter_lands<float>(memory, 5, op::add));
    CHECK(scatter_lands<float>(memory, 8, op::add));
    CHECK(scatter_lands<half>(memory, 1, op::add));
    CHECK(scatter_lands<float>(memory, 1, op::unordered_add));
    CHECK(scatter_lands<float>(memory, 5, op::unordered_add));
    CHECK(scatter_lands<half>(memory, 1, op::unordered_add));
    CHECK(scatter_lands<int>(memory, 1, op::maximum));
  }
  CHECK(executor::counts.dropped == 0);
}

TEST_CASE("exact sums are right in every kind of memory, through carries and infinities") {
  executor::counts = {};
  for (const kind memory : dropping_kinds()) {
    CAPTURE(memory);
    const auto count = static_cast<std::size_t>(exact_span<float>::words_for(2));
    const auto words = filled<std::int64_t>(memory, count, 0);
    const exact_span<float> sums(words.get(), 2);
    support::launch(1, [=](index_t) { sums[0] += 0x1p15F; });
    std::int64_t& word = *std::ranges::max_element(words.get(), words.get() + count);
    word <<= 22;
    const std::int64_t preloaded = word;
    const support::buffer<float> out(2);
    support::launch(16400,
                    [=](index_t id) { sums[id / 16384] += id < 16384 ? 0x1p15F : HUGE_VALF; });
    support::launch(2, [=, values = out.data()](index_t id) { values[id] = sums[id].value(); });
    CHECK(word < preloaded);
    CHECK(out.read() == std::vector{0x1p37F + 0x1p29F, HUGE_VALF});
  }
  CHECK(executor::counts.dropped == 0);
}

TEST_CASE("scatter takes the faster instructions only where it knows that it may") {
  const changed_settings settings;
  for (const bool can_tell : {true, false}) {
    settings->answers_origins = can_tell;
    executor::counts = {};
    CHECK(scatter_lands<int>(kind::ordinary, 1, op::maximum));
    CHECK((executor::counts.done != 0) == (can_tell || executor::keeps_device_scope));
  }
}

TEST_CASE("scatter refuses memory that no atomic reaches") {
  const changed_settings settings;
  settings->link_atomics = false;
  for (const kind memory : {kind::pinned, kind::managed, kind::peer, kind::ipc_from_peer}) {
    CHECK_THROWS_WITH_AS(scatter_lands<int>(memory, 1, op::maximum),
                         doctest::Contains("the link carries no atomics"), std::invalid_argument);
  }
}

TEST_CASE("registered memory is used at the GPU's address, and refused at any other") {
  const changed_settings settings;
  const support::buffer<int> zeros(5);
  const device_span indices(zeros.data(), 5);
  for (const bool same_address : {false, true}) {
    settings->hmm = same_address;
    std::vector<int> host(4);
    void* mapped = nullptr;
    GPU_CALL(HostRegister, host.data(), 4 * sizeof(int), 0);
    GPU_CALL(HostGetDevicePointer, &mapped, host.data(), 0);
    const device_span there(static_cast<int*>(mapped), 4);
    if (!same_address) {
      const device_span here(host.data(), 4);
      const doctest::Contains remedy("hipHostGetDevicePointer");
      CHECK_THROWS_WITH_AS(scatter_reduce(on_gpu{}, here, indices, 7, op::maximum), remedy,
                           std::invalid_argument);
      CHECK_THROWS_WITH_AS(scatter_reduce(on_gpu{}, there, here, 7, op::maximum), remedy,
                           std::invalid_argument);
    }
    scatter_reduce(on_gpu{}, there, indices, 7, op::maximum);
    GPU_CALL(HostUnregister, host.data());
    CHECK(host == std::vector{7, 0, 0, 0});
  }
}
