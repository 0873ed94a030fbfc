// Many threads on few cells. Updates are atomic exactly if they form one chain for each cell: what
// they found, with the final value, is what they left, with the initial one.
#include <doctest/doctest.h>

#include <algorithm>
#include <thread>

#include "tests/atomic/model.hpp"
#include "tests/support/places.hpp"

using namespace atomspan;
using namespace testing;

namespace {

/// Cells 0, stride, 2 * stride ... are updated. Those between belong to other threads.
struct pattern {
  index_t targets;
  index_t stride;
};
constexpr pattern patterns[] = {{1, 1}, {7, 1}, {13, 2}};

/// A count that leaves the last warp partly empty. The bus makes pinned memory slow.
index_t threads_for(place where) { return where == place::pinned ? 301 : 1501; }

template <class T, class Update>
struct contender {
  ATOMSPAN_HOST_DEVICE void operator()([[maybe_unused]] device_span<T> cells,
                                       [[maybe_unused]] index_t id) const {
    if constexpr (reaches<T>) {
      if (id % 5 == 4) {
        // These lanes leave their warp's update, and write between the targets without atomics.
        if (shape.stride > 1 && id / 5 < shape.targets)
          cells[id / 5 * shape.stride + 1] = operands[id];
      } else {
        found[id] = Update{}(which, cells, id % shape.targets * shape.stride, operands[id]);
      }
    }
  }
  operation which;
  pattern shape;
  const T* operands;
  T* found;
};

struct through_view {
  template <class T>
  ATOMSPAN_HOST_DEVICE T operator()(operation which, device_span<T> cells, index_t at,
                                    T value) const {
    return fetch(which, relaxed_view<thread_scope::device>(cells)[at], value);
  }
};

/// A lone reference, both relaxed and ordered, and the user's own function.
struct lone_adds {
  template <class T>
  ATOMSPAN_HOST_DEVICE T operator()(operation which, device_span<T> cells, index_t at,
                                    T value) const {
    if (which == operation::add) return make_relaxed_ref(cells[at]).fetch_add(value);
    if (which == operation::sub) return make_ref(cells[at]).fetch_sub(value);
    return make_relaxed_ref(cells[at]).fetch_update([value](T) { return value; });
  }
};

ATOMSPAN_HOST_DEVICE void let_others_in() {
#if !GPU_BUILD
  std::this_thread::yield();
#endif
}

struct broken_by_a_gap {
  ATOMSPAN_HOST_DEVICE int operator()(operation, device_span<int> cells, index_t at,
                                      int value) const {
    const auto ref = make_relaxed_ref(cells[at]);
    const int old = ref;
    let_others_in();
    ref = old + value;
    return old;
  }
};

/// Atomic for its own byte, but writes back a stale neighbour.
struct broken_for_neighbours {
  ATOMSPAN_HOST_DEVICE std::uint8_t operator()(operation, device_span<std::uint8_t> cells,
                                               index_t at, std::uint8_t value) const {
    const auto neighbour = make_relaxed_ref(cells[(at + 1) % cells.size()]);
    const std::uint8_t stale = neighbour;
    // The add lies between the neighbour's read and its write-back, so that lanes in lockstep undo
    // each other's adds too.
    const std::uint8_t old = make_relaxed_ref(cells[at]).fetch_add(value);
    let_others_in();
    neighbour = stale;
    return old;
  }
};

template <class T>
T small_number(index_t value) {
  if constexpr (atomic_floating<T>) {
    return format<T>::encode(static_cast<long double>(value));
  } else {
    return static_cast<T>(value);
  }
}

template <class T>
std::vector<bits_t> sorted(const std::vector<T>& values) {
  std::vector<bits_t> keys;
  for (const T& value : values) keys.push_back(identity_of(value));
  std::sort(keys.begin(), keys.end());
  return keys;
}

/// With equal operands every order gives the same run, so the serial one must match as well.
template <class Update, class T>
bool is_atomic(operation which, pattern shape, place where, T initial, bool equal_operands) {
  const index_t threads = threads_for(where);
  std::vector<T> operands;
  for (index_t id = 0; id < threads; ++id) {
    // Odd, so that products stay interesting; growing, so that extremes keep changing.
    operands.push_back(small_number<T>(equal_operands ? 3 : (id % 2 == 0 ? id : -id) / 8 * 2 + 1));
  }
  const support::buffer<T> given(operands);
  const support::buffer<T> returned(threads);
  const std::vector<T> start(static_cast<std::size_t>(shape.targets * shape.stride), initial);
  const std::vector<T> after = run_on(
      where, start, threads, contender<T, Update>{which, shape, given.data(), returned.data()});
  const std::vector<T> found = returned.read();

  for (index_t target = 0; target < shape.targets; ++target) {
    const auto cell = static_cast<std::size_t>(target * shape.stride);
    std::vector<T> seen = {after[cell]};
    std::vector<T> left = {initial};
    std::vector<T> serial = {initial};
    for (auto id = static_cast<std::size_t>(target); id < operands.size();
         id += static_cast<std::size_t>(shape.targets)) {
      if (id % 5 == 4) continue;
      seen.push_back(found[id]);
      left.push_back(model(which, found[id], operands[id]));
      serial.push_back(model(which, serial.back(), operands[id]));
    }
    if (sorted(seen) != sorted(left)) return false;
    if (equal_operands && (sorted(seen) != sorted(serial) ||
                           identity_of(after[cell]) != identity_of(serial.back()))) {
      return false;
    }
    if (shape.stride > 1 &&
        bits_of(after[cell + 1]) != bits_of(operands[static_cast<std::size_t>(target * 5 + 4)])) {
      return false;
    }
  }
  return true;
}

template <class Update, class T>
void check_contention(const std::vector<operation>& operations) {
  for (const place where : places()) {
    for (const operation which : operations) {
      INFO("operation ", which, ", place ", where);
      for (const pattern shape : patterns)
        CHECK(is_atomic<Update>(which, shape, where, small_number<T>(1), false));
      CHECK(is_atomic<Update>(which, patterns[1], where, small_number<T>(1), true));
      if constexpr (atomic_floating<T>) {
        // A loop that compared floats would never leave a NaN.
        for (const bits_t sign : {bits_t{0}, format<T>::sign}) {
          CHECK(is_atomic<Update>(which, patterns[0], where,
                                  from_bits<T>(sign | (format<T>::sign - 1)), false));
        }
      }
    }
  }
}

template <class Update, class T>
bool is_caught(pattern shape) {
  for (int attempt = 0; attempt < 200; ++attempt) {
    if (!is_atomic<Update>(operation::add, shape, place::global, T{1}, true)) return true;
  }
  return false;
}

}  // namespace

TEST_CASE_TEMPLATE("every operation is atomic under contention", T, std::uint8_t, std::int16_t,
                   unsigned, long, float, double, half) {
  check_contention<through_view, T>(operations_of<T>());
}

TEST_CASE_TEMPLATE("lone references are atomic under contention", T, std::int8_t, int, bfloat16,
                   double) {
  check_contention<lone_adds, T>({operation::add, operation::sub, operation::exchange});
}

TEST_CASE("128-bit operations are atomic under contention" * doctest::test_suite("16 bytes")) {
  check_contention<through_view, __int128_t>(operations_of<__int128_t>());
}

TEST_CASE("floats too small for the instruction are atomic under contention, zeros too") {
  const auto least = from_bits<float>(1);
  for (const place where : places()) {
    const index_t threads = threads_for(where);
    const support::buffer<unsigned> found(threads);
    unsigned* const previous = found.data();
    for (const memory_order order : {memory_order::relaxed, memory_order::seq_cst}) {
      const auto cells = run_on<float>(
          where, {0}, threads, BODY(device_span<float> span, index_t id) {
            const auto cell = make_ref(span[0]);
            if (id % 3 == 0) cell.fetch_add(0, order);
            previous[id] = detail::to_word(cell.fetch_add(least, order));
          });
      std::vector<unsigned> tickets = found.read();
      std::ranges::sort(tickets);
      CHECK(bits_of(cells[0]) == static_cast<bits_t>(threads));
      CHECK(tickets.back() == threads - 1);
      CHECK(std::ranges::adjacent_find(tickets) == tickets.end());
    }
  }
}

TEST_CASE("an ordered update publishes its thread's writes, whichever lane swaps it in") {
  // A 16-bit increment is a loop, and the last to arrive sees all.
  constexpr int threads = 1500;
  const support::buffer<int> data(threads + 1);
  int* const written = data.data();
  run_on<std::uint16_t>(
      place::global, {0}, threads, BODY(device_span<std::uint16_t> span, index_t id) {
        written[id] = 1;
        const auto arrived = make_ref<thread_scope::device, memory_order::acq_rel>(span[0]);
        if (arrived.fetch_inc(9999) != threads - 1) return;
        for (int i = 0; i < threads; ++i) written[threads] += written[i];
      });
  CHECK(data.read()[threads] == threads);
}

TEST_CASE("the check catches broken updates") {
  CHECK(is_caught<broken_by_a_gap, int>(patterns[0]));
  CHECK(is_caught<broken_for_neighbours, std::uint8_t>(patterns[1]));
}

TEST_CASE("a byte neither carries into its neighbour nor fails because of it") {
  using byte = std::uint8_t;
  for (const place where : places()) {
    const auto cells = run_on<byte>(
        where, {0, 255, 0, 0}, 201, BODY(device_span<byte> span, index_t id) {
          const auto view = relaxed_view<thread_scope::device>(span);
          if (id != 100) {
            view[id % 2 * 2] += 1;
            return;
          }
          view[1] += 1;
          for (byte step = 0; step < 50; ++step) {
            byte expected = step;
            view[3].compare_exchange_strong(expected, static_cast<byte>(step + 1));
          }
        });
    CHECK(cells == std::vector<byte>{100, 0, 100, 50});
  }
}
