// Finds the greatest value and its position in one atomic update of a {float, int} pair.
#include <algorithm>
#include <limits>
#include <random>

#include <atomspan/atomspan.hpp>

#include "support/buffer.hpp"
#include "support/example.hpp"
#include "support/launch.hpp"

using namespace atomspan;

struct alignas(8) candidate {
  float value;
  int position;
};

// It has no padding, but with a float member the compiler cannot prove that.
template <>
inline constexpr bool atomspan::enable_atomic_value<candidate> = true;

namespace {

struct offer {
  ATOMSPAN_HOST_DEVICE void operator()(index_t i) const {
    const candidate mine{values[i], static_cast<int>(i)};
    // Relaxed, so a candidate that loses costs only a load. Ties go to the first, as in NumPy.
    make_relaxed_ref<thread_scope::device>(*best).fetch_update([mine](candidate held) {
      const bool wins =
          mine.value > held.value || (mine.value == held.value && mine.position < held.position);
      return wins ? mine : held;
    });
  }

  device_span<const float> values;
  candidate* best;
};

bool find_greatest() {
  std::mt19937 random(1);
  std::vector<float> values(1 << 20);
  for (float& value : values) value = static_cast<float>(random() % 100'000) / 100;

  const support::buffer<float> data(values);
  const candidate nobody{-std::numeric_limits<float>::infinity(), std::numeric_limits<int>::max()};
  const support::buffer<candidate> best(std::vector{nobody});
  support::launch(data.size(), offer{{data.data(), data.size()}, best.data()});

  const candidate found = best.read()[0];
  std::printf("the greatest of %zu values is %g, first at %d\n", values.size(), found.value,
              found.position);
  return found.position == std::max_element(values.begin(), values.end()) - values.begin();
}

}  // namespace

int main() { return support::run_example(find_greatest); }
