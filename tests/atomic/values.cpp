// The operators, and the types that are not plain numbers.
#include <complex>

#include <atomspan/half.hpp>

#include "tests/support/expect.hpp"

using namespace atomspan;
using namespace testing;

namespace {
enum class colour : std::uint8_t { red, green, blue };

struct alignas(8) best {
  float score;
  int index;
};

struct alignas(16) versioned {
  const int* pointer;
  std::uint64_t version;
};

struct alignas(2) no_default {
  ATOMSPAN_HOST_DEVICE explicit no_default(char both) : low(both), high(both) {}
  char low;
  char high;
};

#if !GPU_BUILD
struct alignas(8) float2 {
  float x, y;
};
struct alignas(16) float4 {
  float x, y, z, w;
};
#endif
}  // namespace

template <>
inline constexpr bool atomspan::enable_atomic_value<best> = true;

TEST_CASE_TEMPLATE("integer operators return what the standard's do", T, char, unsigned long,
                   long long, char32_t) {
  check_in_each_place<T>(BODY(device_span<T> cells, tally & checks) {
    const relaxed_ref<T, thread_scope::device> ref(cells[1]);
    EXPECT((ref = 8) == 8 && ref.fetch_min(4) == 8 && ref == 4);
    EXPECT(ref++ == 4 && ++ref == 6 && ref-- == 6 && --ref == 4);
    EXPECT((ref += 10) == 14 && (ref -= 2) == 12);
    EXPECT((ref &= 6) == 4 && (ref |= 3) == 7 && (ref ^= 5) == 2);
    EXPECT(ref.address() == &cells[1] && cells[0] == 0 && cells[1] == 2 && cells[2] == 0);
  });
}

TEST_CASE_TEMPLATE("floating operators and comparisons by bits", T, float, double) {
  check_in_each_place<T>(BODY(device_span<T> cells, tally & checks) {
    const auto ref = make_ref<thread_scope::device>(cells[0]);
    EXPECT((ref += T{1.5}) == 1.5 && (ref -= T{2.5}) == -1);
    EXPECT(ref.fetch_max(2) == -1 && ref.exchange(-5) == 2);
    ref.store_max(-T{0});
    T expected = 0;
    EXPECT(!ref.compare_exchange_strong(expected, 1));
    EXPECT(ref.compare_exchange_weak(expected, 1) && ref == 1);
  });
}

TEST_CASE("a failed compare-exchange updates expected, whatever its order") {
  check_in_each_place<int>(BODY(device_span<int> cells, tally & checks) {
    const auto ref = make_ref(cells[0]);
    ref = 5;
    int expected = 1;
    EXPECT(!ref.compare_exchange_strong(expected, 2, order::release) && expected == 5);
    expected = 1;
    EXPECT(!ref.compare_exchange_weak(expected, 2, order::relaxed, order::acquire) &&
           expected == 5);
    EXPECT(ref.compare_exchange_strong(expected, 2, order::acq_rel, memory_order::release));
    EXPECT(ref.load(memory_order::release) == 2);
    ref.store(3, memory_order::acquire);
    EXPECT(make_ref(static_cast<const int&>(cells[0])).load() == 3);
  });
}

namespace {
template <thread_scope Scope>
ATOMSPAN_HOST_DEVICE void use_every_order(int& cell, tally& checks) {
  const auto ref = make_ref<Scope, memory_order::acq_rel>(cell);
  for (int each = 0; each < 5; ++each) {
    const auto given = static_cast<memory_order>(each);
    ref.store(1, given);
    ref.store_add(2, given);
    atomic_fence<Scope>(given);
    int expected = 7;
    EXPECT(ref.fetch_or(4, given) == 3 && ref.compare_exchange_strong(expected, 9, given));
    EXPECT(ref.load(given) == 9);
  }
}
}  // namespace

TEST_CASE("every scope takes every order") {
  check_in_each_place<int>(BODY(device_span<int> cells, tally & checks) {
    use_every_order<thread_scope::thread>(cells[0], checks);
    use_every_order<thread_scope::warp>(cells[0], checks);
    use_every_order<thread_scope::block>(cells[0], checks);
    use_every_order<thread_scope::cluster>(cells[0], checks);
    use_every_order<thread_scope::device>(cells[0], checks);
    use_every_order<thread_scope::system>(cells[0], checks);
  });
}

TEST_CASE("pointers step by elements") {
  check_in_each_place<const double*>(BODY(device_span<const double*> cells, tally & checks) {
    const double row[8] = {};
    const auto ref = make_relaxed_ref<thread_scope::device>(cells[0]);
    ref = row;
    EXPECT(ref.fetch_add(5) == row && ref.fetch_sub(2) == row + 5 && (ref += -1) == row + 2);
    EXPECT(ref++ == row + 2 && --ref == row + 2 && (ref -= 1) == row + 1);
    EXPECT(ref.fetch_max(row + 4) == row + 1 && ref.fetch_min(row + 3) == row + 4);
    EXPECT(ref.exchange(nullptr) == row + 3);
  });
}

TEST_CASE("bool, enums and small structs are whole values") {
  check_in_each_place<colour>(BODY(device_span<colour> cells, tally & checks) {
    const auto ref = make_ref(cells[1]);
    colour expected = colour::green;
    EXPECT(ref.exchange(colour::green) == colour::red &&
           ref.compare_exchange_strong(expected, colour::blue));
    EXPECT(cells[0] == colour::red && cells[1] == colour::blue && cells[2] == colour::red);

    const auto flag = make_ref(*reinterpret_cast<bool*>(&cells[3]));
    EXPECT(!flag.exchange(true) && flag.load());

    no_default own('a');
    EXPECT(make_ref(own).exchange(no_default('b')).high == 'a' && own.low == 'b');
  });
  check_in_each_place<best>(BODY(device_span<best> cells, tally & checks) {
    const auto ref = make_relaxed_ref(cells[0]);
    ref.store({1.5F, 7});
    const best old = ref.fetch_update([](best now) { return best{now.score * 2, now.index + 1}; });
    EXPECT(old.index == 7 && ref.load().score == 3 && ref.load().index == 8);
  });
}

namespace {
template <class T, class Wide>
struct wide_checks {
  ATOMSPAN_HOST_DEVICE void operator()([[maybe_unused]] device_span<T> cells,
                                       [[maybe_unused]] tally& checks) const {
    if constexpr (reaches<T>) {
      const auto ref = make_ref(cells[0]);
      T expected{nullptr, 1};
      EXPECT(!ref.compare_exchange_strong(expected, {&checks.checked, 2}) && expected.version == 0);
      EXPECT(ref.compare_exchange_strong(expected, {&checks.checked, 2}));
      EXPECT(ref.exchange({}).pointer == &checks.checked && ref.load().version == 0);

      const auto number = make_ref(*reinterpret_cast<Wide*>(&cells[1]));
      number = ~std::uint64_t{0};
      EXPECT(++number == Wide{1} << 64 && number.load() == Wide{1} << 64);
    }
  }
};
}  // namespace

TEST_CASE("16-byte values" * doctest::test_suite("16 bytes")) {
  check_in_each_place<versioned>(wide_checks<versioned, __int128_t>{});
}

TEST_CASE("each thread can update its own local") {
  const auto cells = run_on(
      place::global, std::vector<int>(300), 300, BODY(device_span<int> out, index_t id) {
        int own = 0;
        std::uint8_t bytes[3] = {};
        float2 pair{0, 0};
        make_ref(own) += 1;
        make_ref(bytes[id % 3]) += 2;
        make_ref(pair) += float2{4, 8};
        out[id] = make_ref(own).load() + bytes[0] + bytes[1] + bytes[2] +
                  static_cast<int>(pair.x + pair.y);
      });
  CHECK(cells == std::vector<int>(300, 15));
}

namespace {
/// Many threads add a vector and take half of it away again, next to an untouched one.
template <class T, class Lane>
void check_lanes(const std::vector<Lane>& step) {
  constexpr index_t threads = 200;
  std::vector<Lane> twice;
  for (const Lane lane : step) twice.push_back(Lane(2 * static_cast<float>(lane)));
  const auto make = [](const std::vector<Lane>& lanes) {
    T vector;
    std::memcpy(static_cast<void*>(&vector), lanes.data(), sizeof vector);
    return vector;
  };
  const T plus = make(twice);
  const T minus = make(step);
  // A complex number need not be aligned to its size.
  const index_t first = alignof(T) < sizeof(T) ? 1 : 0;
  for (const place where : places()) {
    const std::vector<Lane> zeros(3 * step.size(), Lane(0.0F));
    const auto lanes = run_on(
        where, zeros, threads, BODY(device_span<Lane> span, index_t id) {
          const device_span vectors(reinterpret_cast<T*>(span.data() + first), 1);
          if (id % 2 == 0) {
            relaxed_view<thread_scope::device>(vectors)[-1] += plus;
          } else {
            make_ref(vectors[0]).store_sub(minus);
          }
        });
    for (std::size_t i = 0; i < lanes.size(); ++i) {
      const std::size_t lane = i - static_cast<std::size_t>(first);
      const float expected = lane < step.size() ? static_cast<float>(step[lane]) * threads / 2 : 0;
      CHECK(static_cast<float>(lanes[i]) == expected);
    }
  }
}
}  // namespace

TEST_CASE("vectors and complex numbers add in each component") {
  check_lanes<float2, float>({1, -2});
  check_lanes<float4, float>({1, -2, 3, 4});
  check_lanes<float4, float>({1, 0, 0x1p-140F, 4});
  check_lanes<std::complex<float>, float>({1, -2});
  check_lanes<std::complex<double>, double>({1, -2});
  check_lanes<half2, half>({half(1.0F), half(-2.0F)});
  check_lanes<bfloat162, bfloat16>({bfloat16(1.0F), bfloat16(-0.5F)});
}

TEST_CASE("an aligned vector is a whole value too") {
  check_in_each_place<float2>(BODY(device_span<float2> cells, tally & checks) {
    const auto ref = make_ref(cells[0]);
    ref.store(float2{1, 2});
    EXPECT(ref.exchange(float2{3, 4}).y == 2 && ref.load().x == 3);

    const auto pair = make_ref(*reinterpret_cast<half2*>(&cells[1]));
    half2 expected = pair.load();
    EXPECT(pair.compare_exchange_strong(expected, expected));
  });
}

TEST_CASE("is_native answers for the calling target") {
  check_in_each_place<int>(BODY(device_span<int>, tally & checks) {
    constexpr auto device = thread_scope::device;
    EXPECT(relaxed_ref<long>::is_native(op::add) == detail::use_native);
    EXPECT(relaxed_ref<float>::is_native(op::exchange) == detail::use_native);
    EXPECT(!relaxed_ref<int>::is_native(op::multiply) &&
           !relaxed_ref<float>::is_native(op::bitwise_or));
    EXPECT(!relaxed_ref<colour>::is_native(op::add) && !relaxed_ref<float>::is_native(op::maximum));
    EXPECT(!relaxed_ref<half, device>::is_native(op::add));
#if defined(__CUDA_ARCH__)
    using in_view = decltype(relaxed_view(device_span<half>())[0]);
    EXPECT(in_view::is_native(op::add) == detail::use_native);
    EXPECT(relaxed_ref<char>::is_native(op::bitwise_or) == detail::use_native);
    EXPECT(relaxed_ref<double>::is_native(op::fmax) == detail::use_native);
    EXPECT(!relaxed_ref<char>::is_native(op::add));
#endif
  });
}
