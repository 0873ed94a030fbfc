// Exact sums against rational.py's, in any order and launch shape. A line of its file is a format's
// name, the bits of a sum, and the bits of each of its terms.
#include <algorithm>
#include <fstream>
#include <random>
#include <sstream>

#include "tests/exact/common.hpp"

using namespace atomspan;
using namespace testing;

namespace {

template <class T>
struct addend {
  int cell;
  T value;
};

template <class T>
struct problem {
  explicit problem(const std::string& format) {
    const char* const path = std::getenv("RATIONAL_SUMS");
    std::ifstream file(path != nullptr ? path : "");
    for (std::string line, name; std::getline(file, line);) {
      std::istringstream fields(line);
      detail::word_t<T> bits = 0;
      if (!(fields >> name >> bits) || name != format) continue;
      sums.push_back(bits);
      while (fields >> bits) terms.push_back({cells() - 1, std::bit_cast<T>(bits)});
    }
    REQUIRE_MESSAGE(cells() > 100, "run this through rational.py");
  }

  int cells() const { return static_cast<int>(sums.size()); }

  void check(const std::vector<T>& got, const std::string& way) const {
    const auto bits = [](T sum) { return std::bit_cast<detail::word_t<T>>(sum); };
    const auto right = std::ranges::mismatch(got, sums, {}, bits).in1 - got.begin();
    CHECK_MESSAGE(right == cells(), way);
  }

  std::vector<detail::word_t<T>> sums;
  std::vector<addend<T>> terms;
};

template <class Span, class T>
struct add_directly {
  ATOMSPAN_HOST_DEVICE void operator()(index_t thread, index_t threads,
                                       device_span<char> /*storage*/) const {
    for (index_t i = thread; i < terms.size(); i += threads) sums[terms[i].cell] += terms[i].value;
  }
  Span sums;
  device_span<const addend<T>> terms;
};

template <class Span, class T>
struct gather {
  ATOMSPAN_HOST_DEVICE void operator()(index_t thread, index_t threads,
                                       device_span<char> storage) const {
    const block_accumulator gathered(storage.first(room), sums, op::add);
    for (index_t i = thread; i < terms.size(); i += threads)
      gathered[terms[i].cell] += terms[i].value;
    // With half the storage nobody flushes, and still no term may be lost.
    if (room != storage_bytes / 2) gathered.flush();
  }
  Span sums;
  device_span<const addend<T>> terms;
  index_t room;
};

/// Through an accumulator with `room` bytes, if that is not negative. HIP's clang 15 crashes on a
/// kernel that makes this choice itself.
template <class Span, class T>
void add(Span sums, const std::vector<addend<T>>& terms, launch_shape shape, index_t room = -1) {
  const support::buffer<addend<T>> given(terms);
  const device_span<const addend<T>> all(given.data(), given.size());
  if (room < 0) return run_in_shape(shape, add_directly<Span, T>{sums, all});
  run_in_shape(shape, gather<Span, T>{sums, all, room});
}

template <class Span, class T>
std::vector<T> values_of(Span sums) {
  const support::buffer<T> out(sums.size());
  T* const values = out.data();
  support::launch(sums.size(), BODY(index_t cell) { values[cell] = sums[cell].value(); });
  return out.read();
}

template <class T, fixed_range Range>
void check_orders(problem<T> asked) {
  exact_sums<T, 1, Range> sums(support::here(), asked.cells());
  std::mt19937 random(1);
  for (const bool shuffled : {false, true}) {
    CAPTURE(shuffled);
    for (const launch_shape shape : std::vector<launch_shape>{{4, 128}, {3, 25, 3}, {1, 1}}) {
      if (shuffled) std::ranges::shuffle(asked.terms, random);
      sums.clear();
      add(sums.view(), asked.terms, shape);
      asked.check(rounded(sums), "directly");
    }
    for (const index_t room : std::vector<index_t>{storage_bytes, storage_bytes / 2, 100}) {
      sums.clear();
      add(sums.view(), asked.terms, {2, 64}, room);
      asked.check(rounded(sums), "through " + std::to_string(room) + " bytes");
    }
  }
  asked.check(values_of<decltype(sums.view()), T>(sums.view()), "as values");
}

template <class T, fixed_range Range>
void check_merge(const problem<T>& asked) {
  exact_sums<T, 1, Range> sums(support::here(), asked.cells());
  std::vector<addend<T>> shares[3];
  for (std::size_t i = 0; i < asked.terms.size(); ++i) shares[i % 3].push_back(asked.terms[i]);
  std::vector<std::int64_t> total = read(sums.words());
  for (const auto& share : shares) {
    add(sums.view(), share, {2, 64});
    std::ranges::transform(total, read(sums.words()), total.begin(), std::plus{});
    sums.clear();
  }
  CHECK(std::ranges::count(read(sums.words()), 0) == std::ssize(total));
  write(sums.words(), total);
  asked.check(rounded(sums), "merged");
}

/// Alone in a grid, a sum has only its own planes marked, and an accumulator holds all its words.
template <class T, fixed_range Range>
void check_alone(const problem<T>& asked) {
  for (const int cells : {1, 64}) {
    exact_sums<T, 1, Range> sums(support::here(), cells);
    for (int cell = cells / 8; cell < asked.cells(); cell += ON_EXECUTOR ? 23 : 2) {
      std::vector<addend<T>> terms{{0, 0}};
      for (const auto& term : asked.terms) {
        if (term.cell == cell) terms.push_back({-1, term.value});
      }
      add(sums.view(), terms, {1, 64}, cells == 1 ? storage_bytes : -1);
      CHECK_MESSAGE(std::bit_cast<detail::word_t<T>>(rounded(sums).back()) ==
                        asked.sums[static_cast<std::size_t>(cell)],
                    "cell ", cell, " among ", cells);
      sums.clear();
    }
  }
}

template <class T, fixed_range Range = full_range>
void check_format(const std::string& name) {
  CAPTURE(name);
  const problem<T> asked(name);
  check_orders<T, Range>(asked);
  check_merge<T, Range>(asked);
  check_alone<T, Range>(asked);
}

}  // namespace

TEST_CASE("sums over the full range are the rational ones, rounded once") {
  check_format<float>("float");
  check_format<double>("double");
}

TEST_CASE("sums over a fixed range are those of the rounded terms") {
  check_format<float, fixed_range{-40, 20}>("float-40+20");
  check_format<double, fixed_range{-40, 20}>("double-40+20");
}

#if defined(MORE_RANGES)
TEST_CASE("so are those over ranges that are wide, narrow, or at a type's ends") {
  check_format<float, fixed_range{0, 64}>("float+0+64");
  check_format<double, fixed_range{-64, 0}>("double-64+0");
  check_format<float, fixed_range{-200, -130}>("float-200-130");
  check_format<double, fixed_range{3, 9}>("double+3+9");
  check_format<float, fixed_range{-60, 200}>("float-60+200");
  check_format<double, fixed_range{-70, 30}>("double-70+30");
}
#endif
