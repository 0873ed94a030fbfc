// The vendors' vectors of integers are whole values, under either compiler.
#include <atomspan/half.hpp>

#include "tests/support/expect.hpp"

using namespace atomspan;
using namespace testing;

namespace {

#if !GPU_BUILD

struct alignas(8) int2 {
  int x, y;
};
// As in HIP, a union hides that it has no padding.
struct uchar4 {
  using Native_vec_ = unsigned char __attribute__((vector_size(4)));
  // NOLINTNEXTLINE(bugprone-tagged-union-member-count)
  union {
    Native_vec_ data;
    __extension__ struct {
      unsigned char x, y, z, w;
    };
  };
};
#else
template <class... T>
concept all_atomic = (atomic_value<T> && ...) && !(atomic_vector<T> || ...);

static_assert(all_atomic<char1, uchar1, short1, ushort1, int1, uint1, long1, ulonglong1>);
static_assert(all_atomic<char2, uchar2, short2, ushort2, int2, uint2, long2, ulonglong2>);
static_assert(all_atomic<char4, uchar4, short4, ushort4, int4, uint4>);
static_assert(!atomic_value<char3> && !atomic_value<short3> && !atomic_value<int3>);
#endif

struct alignas(4) padded_pair {
  char x, y;
};
struct alignas(8) mixed_pair {
  int x;
  short y;
};
static_assert(!atomic_value<padded_pair> && !atomic_value<mixed_pair>);

}  // namespace

TEST_CASE("int2 and uchar4 are exchanged and compared whole") {
  check_in_each_place<int2>(BODY(device_span<int2> cells, tally & checks) {
    const auto pair = make_ref(cells[0]);
    pair = int2{1, -2};
    int2 expected{1, 2};
    EXPECT(!pair.compare_exchange_strong(expected, int2{5, 6}) && expected.y == -2);
    EXPECT(pair.compare_exchange_strong(expected, int2{5, 6}) && pair.load().y == 6);

    const auto colour = make_ref(*reinterpret_cast<uchar4*>(&cells[1]));
    colour.fetch_update([](uchar4 old) {
      old.w = 255;
      return old;
    });
    EXPECT(colour.load().w == 255 && colour.load().z == 0);
  });
}
