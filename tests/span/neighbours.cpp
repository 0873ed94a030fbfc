// Which addresses beside an element belong to its view, against a list of them all.
#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <set>

#include <atomspan/span/stretch.hpp>

using namespace atomspan;

namespace {

using layout = detail::strided<3>;

template <class Visit>
void for_each_position(const layout& shape, const Visit& visit) {
  for (index_t i = 0; i < shape.extents[0]; ++i) {
    for (index_t j = 0; j < shape.extents[1]; ++j) {
      for (index_t k = 0; k < shape.extents[2]; ++k) visit(detail::per_axis<3>{i, j, k});
    }
  }
}

/// A yes must be true. A no must be too if the layout is `nested`, as slices and transposes are.
void check_layout(const layout& shape, bool nested) {
  std::set<index_t> offsets;
  for_each_position(shape, [&](auto at) { offsets.insert(shape.offset(at)); });
  const detail::stretch whole = detail::stretch_of(shape);
  REQUIRE(whole.lowest == *offsets.begin());
  REQUIRE(whole.length == *offsets.rbegin() - whole.lowest + 1);
  const bool gapless = nested && whole.length == shape.extents.product();
  bool right = true;
  for_each_position(shape, [&](auto at) {
    for (const int side : {1, -1}) {
      const index_t beside = shape.offset(at) + side;
      const bool held = offsets.contains(beside);
      const bool by_position = shape.holds_neighbour(at, side);
      const bool by_distance = detail::has_element_at(shape, beside - whole.lowest);
      right = right && (gapless ? by_position == held : held || !by_position) &&
              (nested ? by_distance == held : held || !by_distance);
    }
  });
  CHECK(right);
}

}  // namespace

TEST_CASE("a view knows its neighbours in any order of axes, and claims none in a gap") {
  std::mt19937 random(1);
  const auto draw = [&](unsigned bound) { return static_cast<index_t>(random() % bound); };
  for (int trial = 0; trial < 2000; ++trial) {
    layout shape({1 + draw(4), 1 + draw(4), 1 + draw(4)}, {});
    int axes[] = {0, 1, 2};
    std::ranges::shuffle(axes, random);
    index_t step = 1;
    for (const int axis : axes) {
      step += draw(5) == 0 ? 1 : 0;
      shape.steps[axis] = draw(2) == 0 ? step : -step;
      step *= shape.extents[axis];
    }
    check_layout(shape, true);
    shape.steps = {draw(9) - 4, draw(9) - 4, draw(9) - 4};
    check_layout(shape, false);
  }
}
