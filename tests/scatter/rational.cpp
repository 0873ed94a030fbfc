// Scatters the sums of tests/exact/rational.py into outputs of each shape, with every sum's first
// term as its element's old value.
#include <fstream>
#include <sstream>

#include "tests/scatter/big_sum.hpp"
#include "tests/scatter/ways.hpp"

using namespace atomspan;
using namespace testing;

namespace {

template <class T>
struct sum_case {
  T total;
  T old;
  std::vector<T> terms;
};

template <class T>
std::vector<sum_case<T>> read_cases(const std::string& format) {
  const char* const path = std::getenv("RATIONAL_SUMS");
  std::ifstream file(path != nullptr ? path : "");
  std::vector<sum_case<T>> cases;
  for (std::string line, name; std::getline(file, line);) {
    std::istringstream fields(line);
    std::uint64_t total = 0;
    std::uint64_t bits = 0;
    if (!(fields >> name >> total >> bits) || name != format) continue;
    sum_case<T> made{from_bits<T>(total), from_bits<T>(bits), {}};
    while (fields >> bits) made.terms.push_back(from_bits<T>(bits));
    // Where the updates come to zero, the old bits stay: sums.cpp tests that.
    const bool keeps_bits = bits_of(exact_result(T{0}, made.terms)) == 0;
    if (!keeps_bits) cases.push_back(made);
  }
  REQUIRE_MESSAGE(cases.size() > 100, "run this through rational.py");
  return cases;
}

/// Each term comes with `padding` pairs that cancel, so that its group is long.
template <class T>
void check_cases(const std::vector<sum_case<T>>& cases, index_t gap, index_t width, int padding) {
  std::vector<T> before(cases.size() * static_cast<std::size_t>(gap * width));
  std::vector<T> expected = before;
  std::vector<std::pair<int, T>> updates;
  for (index_t bin = 0; const sum_case<T>& each : cases) {
    std::fill_n(before.begin() + bin * width, width, each.old);
    std::fill_n(expected.begin() + bin * width, width, each.total);
    for (const T term : each.terms) {
      updates.emplace_back(bin, term);
      for (int i = 0; i < 2 * padding && std::isfinite(term); ++i)
        updates.emplace_back(bin, i % 2 == 0 ? term : -term);
    }
    bin += gap;
  }
  std::ranges::shuffle(updates, std::mt19937(1));
  std::vector<int> keys;
  std::vector<T> values;
  for (const auto& [key, value] : updates) {
    keys.push_back(key);
    values.push_back(value);
  }
  const support::buffer<int> picks(keys);
  const support::buffer<T> in(values);
  for (const int way : ways()) {
    const support::buffer<T> out(before);
    scatter_by(way, device_span(out.data(), out.size() / width, width),
               device_span(picks.data(), picks.size()),
               device_span(in.data(), in.size(), 1).broadcast_to(in.size(), width), op::add);
    const std::vector<T> got = out.read();
    INFO("way ", way, ", gap ", gap, ", width ", width, ", padding ", padding);
    CHECK(std::ranges::mismatch(got, expected, {}, bits_of<T>, bits_of<T>).in1 - got.begin() ==
          out.size());
  }
}

template <class T>
void check_format(const std::string& name) {
  const auto cases = read_cases<T>(name);
  for (const auto& each : cases)
    CHECK(bits_of(exact_result(each.old, each.terms)) == bits_of(each.total));
  for (const int padding : {0, 5}) {
    check_cases(cases, 1, 1, padding);
    check_cases(cases, 997, 1, padding);
    check_cases(cases, 1, 9, padding);
  }
}

}  // namespace

TEST_CASE("scatter, and the tests' own long sum, give the bits of rational arithmetic") {
  check_format<float>("float");
  check_format<double>("double");
}
