// Rows that are enough to be surveyed on a GPU: in order, nearly so or not at all, with padding,
// batches and bad indices.
#include <algorithm>

#include "tests/scatter/ways.hpp"

using namespace atomspan;
using namespace testing;

namespace {

using key_list = std::vector<std::int64_t>;

constexpr index_t width = 3;
/// At these sizes a tile is this many rows, or a multiple.
constexpr index_t tile = 2048;

index_t enough_rows() { return (surveying_multiprocessors() + 6) * tile + 77; }

key_list ascending(index_t bins) {
  key_list drawn = draw_keys<std::int64_t>(keys::uniform, enough_rows(), bins);
  for (std::int64_t& key : drawn) key = (key + bins) % bins;
  std::ranges::sort(drawn);
  return drawn;
}

key_list padded(key_list given, index_t first, index_t last, int percent = 100) {
  std::mt19937_64 random(3);
  for (index_t i = first; i < last; ++i) {
    if (static_cast<int>(random() % 100) < percent) given.data()[i] = -1;
  }
  return given;
}

/// Every batch has the same keys. The values are shared too if `value_batches` is 1.
template <bounds Bounds = bounds::drop>
struct rows_case {
  rows_case(const key_list& given, index_t bin_count, index_t batch_count = 1,
            index_t value_batches = 1)
      : bins(bin_count),
        batches(batch_count),
        expected(static_cast<std::size_t>(batches * bins * width)),
        picks(given),
        values(value_batches * picks.size() * width) {
    std::vector<float> terms(static_cast<std::size_t>(values.size()));
    for (std::size_t i = 0; i < terms.size(); ++i) terms[i] = static_cast<float>(i * 7 % 23);
    support::copy_bytes(values.data(), terms.data(), values.bytes());
    const device_span in(terms.data(), value_batches, picks.size(), width);
    const device_span sums(expected.data(), batches, bins, width);
    for (index_t i = 0; i < batches * picks.size() * width; ++i) {
      const index_t batch = i / width / picks.size();
      const index_t row = i / width % picks.size();
      if (sums.contains(batch, given.data()[row], 0))
        sums(batch, given.data()[row], i % width) += in(batch % value_batches, row, i % width);
    }
  }

  template <class Run>
  void with_arguments(const support::buffer<float>& out, const Run& run) const {
    run(device_span<float, 3, Bounds>(out.data(), batches, bins, width),
        device_span<const std::int64_t>(picks.data(), picks.size()),
        device_span<const float>(values.data(), values.size()).reshape(-1, picks.size(), width));
  }

  bool is_right() const {
    bool right = true;
    for (const int way : ways()) {
      const support::buffer<float> out(std::ssize(expected));
      with_arguments(out, [&](const auto&... arguments) {
        scatter_by(way, arguments..., op::add, scatter_options{.axis = 1});
      });
      right = right && out.read() == expected;
    }
    return right;
  }

  index_t bins;
  index_t batches;
  std::vector<float> expected;
  support::buffer<std::int64_t> picks;
  support::buffer<float> values;
};

}  // namespace

TEST_CASE("rows in order are summed, wherever padding lies among them") {
  const index_t count = enough_rows();
  // Runs that span tiles, short ones, and nearly none.
  for (const index_t bins : {index_t{4000}, count / 5, 6 * count}) {
    CAPTURE(bins);
    key_list given = ascending(bins);
    std::fill(given.begin() + tile - 5, given.begin() + 5 * tile + 9, given[tile - 5]);
    CHECK(rows_case(given, bins).is_right());
    CHECK(rows_case(padded(padded(given, 0, count, 30), 2 * tile, 4 * tile), bins).is_right());
    CHECK(rows_case(padded(padded(given, 0, 2 * tile + 1), count - 3 * tile, count), bins)
              .is_right());
  }
  CHECK(rows_case(key_list(static_cast<std::size_t>(count), -1), 4000).is_right());
}

#if GPU_BUILD
TEST_CASE("padding does not hide from the survey that rows are in order") {
  const index_t count = enough_rows();
  const rows_case posed(padded(ascending(count / 5), 0, count, 30), count / 5);
  const support::buffer<float> out(std::ssize(posed.expected));
  posed.with_arguments(out, [](const auto&... arguments) {
    const scatter_options along{.axis = 1};
    const support::buffer<std::byte> scratch(scatter_scratch_bytes(arguments..., op::add, along));
    scatter_add(on_gpu{}.with_scratch({scratch.data(), scratch.size()}), arguments..., along);
    detail::call_notes notes{};
    support::copy_bytes(&notes, scratch.data(), sizeof notes);
    CHECK(notes.is_ordered == 1);
  });
}
#endif

TEST_CASE("one key that falls is noticed") {
  // A run that comes twice would be committed twice, so these terms are lost in the first rounding.
  constexpr float old = 0x1p24F;
  const index_t count = enough_rows();
  for (const index_t bins : {count / 5, 6 * count}) {
    for (const index_t at : {index_t{1000}, index_t{1001}, 2 * tile, 4 * tile, count - 1}) {
      key_list given = ascending(bins - 1);
      for (std::int64_t& key : given) ++key;
      if (at == 4 * tile) given = padded(given, 2 * tile, at);
      given.front() = given.data()[at] = 0;
      const support::buffer<std::int64_t> picks(given);
      const support::buffer<float> out(std::vector(static_cast<std::size_t>(bins * width), old));
      scatter_add(here(), device_span<float, 3, bounds::drop>(out.data(), 1, bins, width),
                  device_span<const std::int64_t>(picks.data(), count), 1,
                  scatter_options{.axis = 1});
      INFO(bins, " bins, at ", at);
      CHECK(out.read()[0] == old + 2);
    }
  }
}

TEST_CASE("rows out of order are summed, with hot keys and padding") {
  const index_t count = enough_rows();
  for (const keys kind : {keys::uniform, keys::clustered, keys::short_runs}) {
    CAPTURE(kind);
    // Those that count from the end are padding here.
    CHECK(rows_case(draw_keys<std::int64_t>(kind, 2 * count, count / 2), count / 2).is_right());
  }
}

TEST_CASE("batches of many rows are summed, with their own values or shared ones") {
  const index_t bins = enough_rows() / 5;
  key_list given = padded(ascending(bins), tile, 3 * tile, 50);
  for (const bool is_ordered : {true, false}) {
    CAPTURE(is_ordered);
    if (!is_ordered) std::ranges::shuffle(given, std::mt19937_64(5));
    CHECK(rows_case(given, bins, 2, 1).is_right());
    given.resize(given.size() / 4 * 4);  // so that the second batch's indices are in whole groups
    CHECK(rows_case(given, bins, 2, 2).is_right());
  }
}

TEST_CASE("a bad index among many rows throws, or is logged once") {
  const index_t count = enough_rows();
  for (const index_t bins : {count / 5, 6 * count}) {
    for (const bool is_ordered : {true, false}) {
      INFO(bins, " bins, in order: ", is_ordered);
      key_list given = ascending(bins);
      if (!is_ordered) std::ranges::reverse(given);
      given[3 * tile + 1] = -7;
      given.back() = bins;
      const rows_case<bounds::strict> posed(given, bins);
      const support::buffer<float> out(std::ssize(posed.expected));
      const auto add = [&](const auto& where) {
        posed.with_arguments(out, [&](const auto&... arguments) {
          scatter_add(where, arguments..., scatter_options{.axis = 1});
        });
      };
      const std::string message =
          "atomspan: index -7 is out of bounds for axis 1 with size " + std::to_string(bins);
      CHECK_THROWS_WITH_AS(add(here()), message.c_str(), index_error);
      CHECK(std::ranges::count(out.read(), 0.0F) == out.size());
#if GPU_BUILD
      fault_log log;
      add(on_gpu{nullptr, log});
      CHECK(log.count() == 2);
      CHECK(out.read() == posed.expected);
      log.clear();
#endif
    }
  }
}
