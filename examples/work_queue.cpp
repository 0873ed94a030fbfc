// Integrates sqrt(x) over [0, 1] by splitting intervals until each is accurate. The intervals pass
// between threads through a queue: a release publishes one, and an acquire receives it.
#include <cmath>

#include <atomspan/atomspan.hpp>

#include "support/buffer.hpp"
#include "support/example.hpp"
#include "support/launch.hpp"

using namespace atomspan;

namespace {

constexpr auto device = thread_scope::device;

struct slot {
  double low;
  double high;
  int ready;
};

struct totals {
  int pushed;
  int claimed;
  int unfinished;
  double area;
};

struct integrator {
  ATOMSPAN_HOST_DEVICE void push(double low, double high) const {
    slot& mine = slots[make_relaxed_ref<device>(shared->pushed)++];  // a full queue is a fault
    mine.low = low;
    mine.high = high;
    make_ref<device>(mine.ready).store(1, order::release);
  }

  ATOMSPAN_HOST_DEVICE void work_on(double low, double high) const {
    const auto unfinished = make_ref<device, memory_order::acq_rel>(shared->unfinished);
    const double middle = (low + high) / 2;
    const double coarse = (high - low) * (sqrt(low) + sqrt(high)) / 2;
    const double fine = (coarse + (high - low) * sqrt(middle)) / 2;
    if (fine - coarse < 1e-12) {
      make_relaxed_ref<device>(shared->area).store_add(fine);
      --unfinished;
    } else {
      ++unfinished;
      push(low, middle);
      push(middle, high);
    }
  }

  // Polling and working share one loop. No thread waits inside it, so the lanes of an AMD
  // wavefront, which run in step, cannot hold each other up.
  ATOMSPAN_HOST_DEVICE void operator()(index_t /*worker*/) const {
    const auto claimed = make_relaxed_ref<device>(shared->claimed);
    int ticket = claimed++;
    while (make_relaxed_ref<device>(shared->unfinished) != 0) {
      if (make_ref<device>(slots[ticket].ready).load(order::acquire) != 0) {
        work_on(slots[ticket].low, slots[ticket].high);
        ticket = claimed++;
      }
    }
  }

  device_span<slot> slots;
  totals* shared;
};

bool integrate() {
  std::vector<slot> start(1 << 16);
  start[0] = {0, 1, 1};
  const support::buffer<slot> slots(start);
  const support::buffer<totals> shared(std::vector<totals>{{1, 0, 1, 0}});
  support::launch(1024, integrator{{slots.data(), slots.size()}, shared.data()});
  const totals end = shared.read()[0];
  std::printf("area %.9f (exactly 2/3) from %d intervals\n", end.area, end.pushed);
  return std::abs(end.area - 2.0 / 3) < 1e-8;
}

}  // namespace

int main() { return support::run_example(integrate); }
