// Runs the scatters of differential.py, and compares all of the output's memory with its answers.
//
// Its file is 64-bit integers. A case is: its kind, axis, replace, verdict; the output, indices,
// values and positions; then the memory of the output and the positions, as it must be left. An
// array is its rank, offset, extents, strides and memory, and a memory is its size and its bits.
#include <fstream>

#include "tests/scatter/ways.hpp"

using namespace atomspan;
using namespace testing;

namespace {

using numbers = std::vector<std::int64_t>;

enum verdict { fine, bad_index, bad_shape };

struct reader {
  std::int64_t next() { return take(1)[0]; }
  numbers take(std::int64_t count) {
    numbers made(static_cast<std::size_t>(count));
    file.read(reinterpret_cast<char*>(made.data()), 8 * count);
    return made;
  }

  std::ifstream file;
};

struct posed_array {
  explicit posed_array(reader& from)
      : rank(from.next()),
        offset(from.next()),
        extents(from.take(rank)),
        strides(from.take(rank)),
        bits(from.take(from.next())) {}

  std::int64_t rank;
  std::int64_t offset;
  numbers extents;
  numbers strides;
  numbers bits;
};

struct posed_case {
  explicit posed_case(reader& from)
      : axis(from.next()),
        replace(from.next() != 0),
        wanted(static_cast<verdict>(from.next())),
        out(from),
        indices(from),
        values(from),
        positions(from),
        out_after(from.take(from.next())),
        positions_after(from.take(from.next())) {}

  index_t axis;
  bool replace;
  verdict wanted;
  posed_array out;
  posed_array indices;
  posed_array values;
  posed_array positions;
  numbers out_after;
  numbers positions_after;
};

template <class T>
class placed_array {
  using word = detail::word_t<T>;

 public:
  explicit placed_array(const posed_array& posed) : posed_(posed), memory_(words_of(posed.bits)) {}

  template <int Rank, bounds Bounds = bounds::wraparound>
  strided_span<T, Rank, Bounds> span() const {
    detail::strided<Rank> layout;
    std::copy_n(posed_.extents.begin(), Rank, layout.extents.value);
    std::copy_n(posed_.strides.begin(), Rank, layout.steps.value);
    return {reinterpret_cast<T*>(memory_.data()) + posed_.offset, layout.extents, layout.steps};
  }

  bool holds(const numbers& bits) const { return memory_.read() == words_of(bits); }

 private:
  static std::vector<word> words_of(const numbers& bits) {
    std::vector<word> words;
    for (const std::int64_t each : bits) words.push_back(static_cast<word>(each));
    return words;
  }

  const posed_array& posed_;
  support::buffer<word> memory_;
};

/// Calls visit(span) with the array at rank 1 or `Rank`, whichever it has.
template <int Rank, class T, class Visit>
void at_its_rank(const posed_array& posed, const Visit& visit) {
  const placed_array<T> placed(posed);
  if (posed.rank == 1) return visit(placed.template span<1>());
  visit(placed.template span<Rank>());
}

template <class T, class Value, class Index, int Rank, bounds Bounds, bool Finds = false, class Op>
void check_case(const posed_case& posed, Op op) {
  for (const int way : ways()) {
    const placed_array<T> out(posed.out);
    const placed_array<std::int64_t> positions(posed.positions);
    verdict got = fine;
    const auto run = [&](const auto& indices, const auto& values) {
      const auto into = out.template span<Rank, Bounds>();
      if constexpr (Finds) {
        find_by(way, into, positions.span<Rank>(), indices, values, op, posed.axis);
      } else {
        scatter_by(way, into, indices, values, op, {posed.axis, posed.replace});
      }
    };
    try {
      at_its_rank<Rank, Index>(posed.indices, [&](const auto& indices) {
        at_its_rank<Rank, Value>(posed.values, [&](const auto& values) { run(indices, values); });
      });
    } catch (const index_error&) {
      got = bad_index;
    } catch (const shape_error&) {
      got = bad_shape;
    }
    CAPTURE(way);
    CHECK(got == posed.wanted);
    // Under a log, the good updates land.
    const bool stops = got == bad_shape || (got == bad_index && !(GPU_BUILD && way == 1));
    CHECK(out.holds(stops ? posed.out.bits : posed.out_after));
    CHECK(positions.holds(stops ? posed.positions.bits : posed.positions_after));
  }
}

/// As KINDS in differential.py.
void check_kind(std::int64_t kind, const posed_case& posed) {
  using enum bounds;
  using std::int16_t, std::int64_t, std::int8_t, std::uint16_t;
  if (kind == 0) check_case<int, int, int, 3, wraparound>(posed, op::add);
  if (kind == 1) check_case<int64_t, uint16_t, int64_t, 2, drop>(posed, op::add);
  if (kind == 2) check_case<float, half, int, 3, strict>(posed, op::add);
  if (kind == 3) check_case<double, float, int, 1, drop>(posed, op::add);
  if (kind == 4) check_case<float, int8_t, int, 2, periodic>(posed, op::unordered_add);
  if (kind == 5) check_case<half, half, int, 4, drop>(posed, op::mean);
  if (kind == 6) check_case<int8_t, int8_t, int16_t, 2, clamp>(posed, op::minimum);
  if (kind == 7) check_case<bool, bool, int, 2, wraparound>(posed, op::bitwise_and);
  if (kind == 8) check_case<double, int, int, 3, wraparound>(posed, op::assign);
  if (kind == 9) check_case<unsigned, unsigned, int, 1, strict>(posed, op::multiply);
  if (kind == 10) check_case<float, float, int, 3, drop, true>(posed, op::maximum);
  if (kind == 11) check_case<int64_t, int16_t, int, 1, wraparound, true>(posed, op::minimum);
}

}  // namespace

TEST_CASE("scatters agree with the oracle") {
  const char* const path = std::getenv("SCATTER_CASES");
  reader from{std::ifstream(path != nullptr ? path : "", std::ios::binary)};
  int number = 0;
  for (std::int64_t kind = from.next(); from.file.good(); kind = from.next(), ++number) {
    INFO("case ", number, ", of kind ", kind);
    REQUIRE(kind < 12);
    check_kind(kind, posed_case(from));
  }
  REQUIRE_MESSAGE(number > 100, "run this through differential.py");
}
