// NumPy is the ground truth. numpy_chains.py writes one case a line:
//   dtype, rank, extents..., word count, steps..., outcome [, rank, extents..., offsets...]
// where a step is: kind, word count, words...
#include <doctest/doctest.h>

#include <fstream>
#include <iterator>
#include <sstream>

#include "tests/span/chain.hpp"
#include "tests/support/places.hpp"

using namespace atomspan;
using namespace testing;

namespace {

enum outcome { fine, bad_index, bad_shape, inconsistent };
constexpr index_t capacity = 256;

/// NumPy's complex64. std::complex cannot be built in a kernel.
struct complex64 {
  float real;
  float imag;
};

template <class T>
T element_for(index_t offset) {
  if constexpr (std::is_same_v<T, complex64>) {
    return {static_cast<float>(offset), -static_cast<float>(offset)};
  } else {
    return static_cast<T>(offset);
  }
}

struct answer {
  index_t outcome;
  index_t rank;
  index_t extents[4];
};

/// `chain` starts at the rank. It stops at the first fault that `record` gets.
template <class T, class Faults>
ATOMSPAN_HOST_DEVICE answer run_chain(const index_t* chain, const T* source, T* out, Faults faults,
                                      const detail::fault_record& record) {
  any_span<T, Faults> span(source, chain + 1, chain[0], faults);
  const index_t* step = chain + chain[0] + 2;
  for (const index_t* const end = step + step[-1]; step < end; step += 2 + step[1]) {
    span.apply(step[0], step + 2, step[1]);
    if (record.count != 0)
      return {record.first.kind <= detail::fault_kind::axis ? bad_index : bad_shape, 0, {}};
  }
  return {span.list(out) ? fine : inconsistent,
          span.rank,
          {span.extents[0], span.extents[1], span.extents[2], span.extents[3]}};
}

template <class T>
struct logged_run {
  ATOMSPAN_HOST_DEVICE void operator()(index_t id) const {
    const detail::logged_faults faults{records + id, records + id};
    answers[id] = run_chain(words + starts[id], source, out + id * capacity, faults, records[id]);
  }
  const index_t* words;
  const index_t* starts;
  const T* source;
  T* out;
  detail::fault_record* records;
  answer* answers;
};

template <class T>
bool matches(const index_t* chain, const answer& got, const T* out) {
  const index_t* expected = chain + chain[0] + 1;
  expected += expected[0] + 1;
  if (got.outcome != expected[0] || got.outcome != fine) return got.outcome == expected[0];
  if (got.rank != expected[1] || !std::equal(got.extents, got.extents + got.rank, expected + 2))
    return false;
  index_t size = 1;
  for (index_t axis = 0; axis < got.rank; ++axis) size *= got.extents[axis];
  return std::equal(out, out + size, expected + 2 + got.rank, [](const T& element, index_t offset) {
    return detail::to_word(element) == detail::to_word(element_for<T>(offset));
  });
}

template <class T>
void check_chains(index_t dtype) {
  const char* const path = std::getenv("NUMPY_CHAINS");
  REQUIRE_MESSAGE(path != nullptr, "run this through numpy_chains.py");
  std::ifstream file(path);
  std::vector<std::string> lines;
  std::vector<index_t> words;
  std::vector<index_t> starts;
  for (std::string line; std::getline(file, line);) {
    std::istringstream numbers(line);
    if (*std::istream_iterator<index_t>(numbers) != dtype) continue;
    lines.push_back(line);
    starts.push_back(std::ssize(words));
    words.insert(words.end(), std::istream_iterator<index_t>(numbers), {});
  }
  REQUIRE(lines.size() > 1000);
  std::vector<T> source;
  for (index_t offset = 0; offset < capacity; ++offset) source.push_back(element_for<T>(offset));

  const support::buffer<index_t> all_words(words);
  const support::buffer<index_t> all_starts(starts);
  const support::buffer<T> elements(source);
  const support::buffer<T> out(all_starts.size() * capacity);
  const support::buffer<detail::fault_record> records(all_starts.size());
  const support::buffer<answer> answers(all_starts.size());
  support::launch(answers.size(),
                  logged_run<T>{all_words.data(), all_starts.data(), elements.data(), out.data(),
                                records.data(), answers.data()});
  const std::vector<answer> got = answers.read();
  std::vector<T> listed = out.read();
  for (std::size_t i = 0; i < lines.size(); ++i) {
    CAPTURE(lines[i]);
    const index_t* const chain = words.data() + starts[i];
    T* const mine = listed.data() + i * capacity;
    CHECK(matches(chain, got[i], mine));
#if !GPU_BUILD
    if constexpr (std::is_same_v<T, int>) {
      answer thrown{};
      try {
        thrown = run_chain(chain, source.data(), mine, detail::fatal_faults{}, {});
      } catch (const index_error&) {
        thrown.outcome = bad_index;
      } catch (const shape_error&) {
        thrown.outcome = bad_shape;
      }
      CHECK(matches(chain, thrown, mine));
    }
#endif
  }
}

}  // namespace

TEST_CASE("uint8 views match NumPy") { check_chains<std::uint8_t>(0); }
TEST_CASE("int32 views match NumPy") { check_chains<int>(1); }
TEST_CASE("float views match NumPy") { check_chains<float>(2); }
TEST_CASE("complex64 views match NumPy") { check_chains<complex64>(3); }
