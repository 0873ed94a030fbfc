// A warp's store_x to one address may be combined, and must come to what separate updates would.
#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "tests/atomic/model.hpp"
#include "tests/support/places.hpp"

using namespace atomspan;
using namespace testing;

namespace {

constexpr index_t threads = 3 * 256 + 45;
constexpr int cell_count = 300;
constexpr int idle = -1;

/// Each thread's cell, or `idle`: runs, mixtures and cycles of keys, in whole and broken warps.
std::vector<std::vector<int>> key_lists() {
  std::mt19937 random(1);
  std::vector<std::vector<int>> lists;
  for (const unsigned idle_in_eight : {0U, 1U, 6U}) {
    const auto add_list = [&](auto key_of) {
      std::vector<int>& keys = lists.emplace_back();
      for (int id = 0; id < threads; ++id)
        keys.push_back(random() % 8 < idle_in_eight ? idle : key_of(id) % cell_count);
    };
    for (const int run : {2, 5, 32, 100}) add_list([&](int id) { return id / run; });
    for (const int cycle : {1, 3}) add_list([&](int id) { return id % cycle; });
    add_list([&](int id) { return id / 64 * 4 + static_cast<int>(random() % 4); });
    add_list([&](int id) { return id % 11 == 0 ? id : 7; });
  }
  return lists;
}

/// Its sums and products are exact in any grouping.
template <class T>
T draw_operand(operation which, std::mt19937& random) {
  if constexpr (atomic_floating<T>) {
    const bool extreme = which != operation::add && which != operation::mul;
    if (extreme && random() % 200 == 0) return from_bits<T>(format<T>::sign - 1);
    const auto size = static_cast<long double>(extreme ? random() % 100 : 1);
    return format<T>::encode(random() % 2 == 0 ? size : -size);
  } else {
    const auto bits = static_cast<T>(std::uint64_t{random()} << 32 | random());
    const auto one_bit = static_cast<T>(T{1} << random() % (8 * sizeof(T) - 1));
    if (which == operation::bit_and) return static_cast<T>(~one_bit);
    return which == operation::bit_or ? one_bit : static_cast<T>(bits | 1);
  }
}

template <class T, operation Which>
struct store_listed {
  ATOMSPAN_HOST_DEVICE void operator()(device_span<T> cells, index_t id) const {
    if (keys[id] == idle) return;
    store(Which, relaxed_view<thread_scope::device>(cells)[keys[id]], operands[id]);
  }
  const int* keys;
  const T* operands;
};

template <class T, operation Which>
void check_operation() {
  std::mt19937 random(2);
  const std::vector<T> start(cell_count, draw_operand<T>(operation::mul, random));
  int list = 0;
  for (const std::vector<int>& keys : key_lists()) {
    std::vector<T> operands;
    std::vector<T> expected = start;
    for (const int key : keys) {
      operands.push_back(draw_operand<T>(Which, random));
      if (key != idle) expected.data()[key] = model(Which, expected.data()[key], operands.back());
    }
    const support::buffer<int> given_keys(keys);
    const support::buffer<T> given(operands);
    for (const place where : {place::global, place::shared}) {
      const std::vector<T> got =
          run_on(where, start, threads, store_listed<T, Which>{given_keys.data(), given.data()});
      INFO("operation ", Which, ", size ", sizeof(T), ", keys ", list, ", place ", where);
      CHECK(std::ranges::equal(got, expected, {}, identity_of<T>, identity_of<T>));
    }
    ++list;
  }
}

template <class T, operation... Which>
void check_operations() {
  (check_operation<T, Which>(), ...);
}

struct alignas(16) four_floats {
  float x, y, z, w;
};

}  // namespace

TEST_CASE("combined updates come to the same as a serial run") {
  using enum operation;
  check_operations<std::uint8_t, add, max, bit_xor>();
  check_operations<int, add, min, bit_and, mul>();
  check_operations<unsigned long, add, bit_or>();
  check_operations<half, add, max>();
  check_operations<float, add, min, fmaximum, mul>();
  check_operations<double, add>();
}

TEST_CASE("lanes that part ways on one address keep to their own operations") {
  for (const place where : places()) {
    const auto cells = run_on<unsigned>(
        where, {0}, 64, BODY(device_span<unsigned> span, index_t id) {
          const auto cell = make_relaxed_ref(span[0]);
          if (id % 4 == 0) {
            cell.store_add(0x101U << 16);
          } else {
            cell.store_or(0x101U << id % 8);
          }
        });
    CHECK(cells[0] == (0x1010U << 16 | 0xeeee));
  }
}

TEST_CASE("a thread sees its update, whichever lane made it") {
  for (const place where : places()) {
    const auto cells = run_on(
        where, std::vector<unsigned long>(9), 512,
        BODY(device_span<unsigned long> span, index_t id) {
          const auto view = relaxed_view<thread_scope::device>(span);
          view[id / 64].store_or(1UL << id % 64);
          if ((view[id / 64] >> id % 64 & 1) != 0) ++view[8];
        });
    CHECK(cells[8] == 512);
  }
}

TEST_CASE("threads' own variables are not combined, though their addresses are the same") {
  const auto cells = run_on(
      place::global, std::vector<int>(128), 128, BODY(device_span<int> span, index_t id) {
        int own = 1;
        make_relaxed_ref(own).store_add(static_cast<int>(id));
        span[id] = own;
      });
  std::vector<int> expected(128);
  std::iota(expected.begin(), expected.end(), 1);
  CHECK(cells == expected);
}

TEST_CASE("combined floats keep their subnormals and the sign of zero") {
  const auto negative_zero = from_bits<float>(0x80000000);
  const auto least = from_bits<float>(1);
  for (const place where : places()) {
    const auto cells = run_on<float>(
        where, {least, negative_zero, negative_zero, negative_zero}, 200,
        BODY(device_span<float> span, index_t id) {
          const auto view = relaxed_view<thread_scope::device>(span);
          view[0].store_add(least);
          view[1].store_add(negative_zero);
          view[2].store_add(id == 77 ? 0.0F : negative_zero);
          view[3].store_add(id % 2 == 0 ? 1.0F : -1.0F);
        });
    CHECK(bits_of(cells[0]) == 201);
    CHECK(bits_of(cells[1]) == 0x80000000);
    CHECK(bits_of(cells[2]) == 0);
    CHECK(bits_of(cells[3]) == 0);
  }
}

TEST_CASE("tiny floats all land where the search for repeats misses them") {
  const auto least = from_bits<float>(1);
  for (const place where : places()) {
    // No lane has its neighbour's key, or that of the last lane.
    const auto cells = run_on<float>(
        where, {0, 0, 0, 0}, 256, BODY(device_span<float> span, index_t id) {
          const index_t key = id % 32 == 31 ? 2 + id / 32 % 2 : id % 2;
          relaxed_view<thread_scope::device>(span)[key].store_add(least);
        });
    CHECK(std::ranges::equal(cells, std::vector{128U, 120U, 4U, 4U}, {}, bits_of<float>));
  }
}

TEST_CASE("a vector's zero or tiny component is exact, beside any others") {
  const auto least = from_bits<float>(1);
  for (const std::vector<int>& keys :
       {key_lists()[0], key_lists()[4], key_lists()[8], key_lists()[22]}) {
    const support::buffer<int> given(keys);
    const int* const key_of = given.data();
    const std::vector start(cell_count, four_floats{1, least, from_bits<float>(0x80000000), least});
    for (const memory_order order : {memory_order::relaxed, memory_order::seq_cst}) {
      const auto cells = run_on(
          place::global, start, threads, BODY(device_span<four_floats> span, index_t id) {
            if (key_of[id] == idle) return;
            relaxed_view(span)[key_of[id]].store_add({id % 3 == 0 ? 0.0F : 2.0F, 0, 0, least},
                                                     order);
          });
      std::vector expected = start;
      for (std::size_t id = 0; id < keys.size(); ++id) {
        if (keys[id] == idle) continue;
        four_floats& cell = expected.data()[keys[id]];
        cell = {cell.x + (id % 3 == 0 ? 0.0F : 2.0F), least, 0, cell.w + least};
      }
      CHECK(std::ranges::equal(cells, expected, {}, bits_of<four_floats>, bits_of<four_floats>));
    }
  }
}

TEST_CASE_TEMPLATE("lanes do combine, and only where the whole address agrees", T, int, long) {
  // Runs and mixtures, of two addresses that differ only in their high halves.
  for (const index_t run : {16, 1}) {
    for (const index_t active : {64, 21}) {
      const auto cells = run_on<int>(
          place::global, {0, 0, 0}, active, BODY(device_span<int> span, index_t id) {
            const index_t which = id / run % 2;
            const auto address = static_cast<std::uintptr_t>(which + 1) << 32 | 64;
            detail::combine<detail::add_op>(detail::bit_cast<const void*>(address), T{1}, false,
                                            false, [&](T total, int lanes) {
                                              relaxed_view(span)[which] +=
                                                  total == lanes ? lanes : 1000;
                                              relaxed_view(span)[2] += 1;
                                            });
          });
      int odd = 0;
      for (index_t id = 0; id < active; ++id) odd += static_cast<int>(id / run % 2);
      CHECK(cells[0] == active - odd);
      CHECK(cells[1] == odd);
      if (run > 1) CHECK(cells[2] < active / 2);
    }
  }
}
