// Indexing through spans, beside raw pointers and cuda::std::mdspan. Each kernel is written once,
// over any accessor, and every accessor computes its offsets in 64 bits.
#include <cstdio>
#include <exception>
#include <optional>

#include <atomspan/span.hpp>

#if !defined(__HIP__)
#include <cuda/std/mdspan>
#endif

#include "benchmarks/random.hpp"
#include "benchmarks/timing.hpp"
#include "support/buffer.hpp"
#include "support/launch.hpp"

namespace {

using namespace atomspan;

constexpr int elements = 1 << 26;
constexpr unsigned block_size = 256;

template <int Rank>
using dense = device_span<float, Rank>;
using sliced = strided_span<float, 3>;

// Each `from` turns a span into the accessor under test.

template <bounds B>
struct spans {
  static auto from(auto span) { return with_bounds<B>(span); }
};

struct raw_pointers {
  struct pointer {
    __device__ float& operator()(auto i) const { return data[i]; }
    __device__ float& operator()(auto i, auto j) const { return data[i * step[0] + j]; }
    __device__ float& operator()(auto i, auto j, auto k) const {
      return data[i * step[0] + j * step[1] + k * step[2]];
    }
    float* data;
    index_t step[3];
  };
  template <int Rank>
  static pointer from(dense<Rank> span) {
    return {span.data(), {span.stride(0)}};
  }
  static pointer from(sliced span) {
    return {span.data(), {span.stride(0), span.stride(1), span.stride(2)}};
  }
};

struct hand_written_modulo {
  struct pointer {
    __device__ static auto wrap(auto i, int n) { return ((i % n) + n) % n; }
    __device__ float& operator()(auto i) const { return data[wrap(i, n[0])]; }
    __device__ float& operator()(auto i, auto j) const {
      return data[wrap(i, n[0]) * step[0] + wrap(j, n[1])];
    }
    __device__ float& operator()(auto i, auto j, auto k) const {
      return data[wrap(i, n[0]) * step[0] + wrap(j, n[1]) * step[1] + wrap(k, n[2]) * step[2]];
    }
    float* data;
    index_t step[3];
    int n[3];
  };
  static pointer from(auto span) {
    pointer made{span.data(), {}, {}};
    for (int axis = 0; axis < span.rank; ++axis) {
      made.step[axis] = span.stride(axis);
      made.n[axis] = static_cast<int>(span.extent(axis));
    }
    return made;
  }
};

#if !defined(__HIP__)
struct mdspans {
  static auto from(dense<1> span) { return cuda::std::mdspan(span.data(), span.size()); }
  static auto from(dense<2> span) {
    return cuda::std::mdspan(span.data(), span.extent(0), span.extent(1));
  }
  static auto from(sliced span) {
    using extents = cuda::std::dextents<index_t, 3>;
    const cuda::std::layout_stride::mapping mapping(
        extents(span.extent(0), span.extent(1), span.extent(2)),
        cuda::std::array{span.stride(0), span.stride(1), span.stride(2)});
    return cuda::std::mdspan(span.data(), mapping);
  }
};
#endif

template <class Index>
__device__ Index thread_in_row() {
  const std::make_unsigned_t<Index> block = blockIdx.x;
  return static_cast<Index>(block * block_size + threadIdx.x);
}

// A thread does `Each` elements, a step apart on the outermost axis.

template <int Each, class Index, class Accessor>
__global__ void gather(Accessor out, Accessor table, const int* indices) {
  for (int step = 0; step < Each; ++step) {
    const Index i = thread_in_row<Index>() + step * (elements / Each);
    out(i) = table(Index{indices[i]});
  }
}

/// Its guards tell the compiler that no index is negative.
template <int Each, class Index, class Accessor>
__global__ void stencil(Accessor out, Accessor in, Index side) {
  const auto j = thread_in_row<Index>();
  if (j < 1 || j >= side - 1) return;
  const Index first = static_cast<Index>(blockIdx.y) * Each;
  const auto point = [&](Index i) {
    out(i, j) = in(i - 1, j) + in(i + 1, j) + in(i, j - 1) + in(i, j + 1) - 4 * in(i, j);
  };
  if constexpr (Each == 1) {
    if (first >= 1 && first < side - 1) point(first);
  } else {
    const Index end = first + Each < side - 1 ? first + Each : side - 1;
    for (Index i = first < 1 ? 1 : first; i < end; ++i) point(i);
  }
}

/// This one starts at 1, and so has no guard against the low ends.
template <int Each, class Index, class Accessor>
__global__ void inner_stencil(Accessor out, Accessor in, Index side) {
  const Index j = thread_in_row<Index>() + 1;
  if (j >= side - 1) return;
  Index i = static_cast<Index>(blockIdx.y) * Each + 1;
  for (const Index end = i + Each < side - 1 ? i + Each : side - 1; i < end; ++i)
    out(i, j) = in(i, j) + in(i - 1, j) + in(i + 1, j) + in(i, j - 1) + in(i, j + 1);
}

template <int Each, class Index, class Accessor>
__global__ void strided_copy(Accessor out, Accessor in) {
  const auto j = static_cast<Index>(blockIdx.y);
  const auto k = thread_in_row<Index>();
  for (int step = 0; step < Each; ++step) {
    const Index i = static_cast<Index>(blockIdx.z) * Each + step;
    out(i, j, k) = in(i, j, k);
  }
}

struct compare {
  __device__ void operator()(index_t i) const {
    if (got[i] != expected[i]) *differs = 1;
  }
  const float* got;
  const float* expected;
  int* differs;
};

/// The contenders for one kernel. Their results must equal the first one's.
class race {
 public:
  explicit race(const support::buffer<float>& out) : out_(out) {}

  template <class... Arguments>
  void enter(void (*kernel)(Arguments...), dim3 grid,
             std::type_identity_t<Arguments>... arguments) {
    contenders_.push_back({[=] { kernel<<<grid, block_size>>>(arguments...); },
                           [this] { support::zero_bytes(out_.data(), out_.bytes()); },
                           [this] { check(); }});
  }

  void print(const char* name, int each, std::size_t index_bytes) const {
    const std::vector<double> times = bench::median_times(contenders_);
    std::printf("| %s, %d a thread | %zu |", name, each, 8 * index_bytes);
    std::printf(" %.3f |", times[0]);
    for (std::size_t i = 1; i < times.size(); ++i) std::printf(" %.2fx |", times[i] / times[0]);
    std::puts("");
    const std::string kernel = std::string(name) + ", " + std::to_string(each) + " a thread, " +
                               std::to_string(8 * index_bytes) + " bits, ";
    std::size_t column = 1;
    for (const char* policy : {"`unchecked`", "`strict`", "`wraparound`", "`periodic`"})
      bench::record_case(kernel + policy, times[column++], "the raw pointer", times[0]);
  }

 private:
  void check() {
    if (!expected_) {
      expected_.emplace(out_.size());
      support::copy_bytes(expected_->data(), out_.data(), out_.bytes());
    }
    const support::buffer<int> differs(1);
    support::launch(out_.size(), compare{out_.data(), expected_->data(), differs.data()});
    if (differs.read()[0] != 0) throw std::runtime_error("wrong result");
  }

  const support::buffer<float>& out_;
  std::vector<bench::contender> contenders_;
  std::optional<support::buffer<float>> expected_;
};

template <int Each, class Index, class... Access>
void run_shape() {
  const support::buffer<float> input(2 * index_t{elements});
  const support::buffer<float> output(elements);
  const support::buffer<int> indices(elements);
  constexpr int table_size = 1 << 22;
  float* const in = input.data();
  float* const out = output.data();
  int* const picks = indices.data();
  support::launch(
      input.size(), BODY(std::int64_t i) {
        in[i] = static_cast<float>(bench::random_bits(i, 1) % 1024);
        if (i < elements) picks[i] = static_cast<int>(bench::random_bits(i, 2) % table_size);
      });

  race gathers(output);
  (gathers.enter(gather<Each, Index, decltype(Access::from(dense<1>{}))>,
                 elements / Each / block_size, Access::from(dense<1>(out, elements)),
                 Access::from(dense<1>(in, table_size)), picks),
   ...);
  gathers.print("gather", Each, sizeof(Index));

  constexpr int side = 8192;
  race stencils(output);
  (stencils.enter(stencil<Each, Index, decltype(Access::from(dense<2>{}))>,
                  {side / block_size, side / Each}, Access::from(dense<2>(out, side, side)),
                  Access::from(dense<2>(in, side, side)), side),
   ...);
  stencils.print("stencil", Each, sizeof(Index));

  race inner(output);
  (inner.enter(inner_stencil<Each, Index, decltype(Access::from(dense<2>{}))>,
               {side / block_size, side / Each}, Access::from(dense<2>(out, side, side)),
               Access::from(dense<2>(in, side, side)), side),
   ...);
  inner.print("inner stencil", Each, sizeof(Index));

  const sliced source = dense<3>(in, 256, 512, 1024).slice(range{}, range{}, range{none, none, 2});
  const sliced target = dense<3>(out, 512, 256, 512).transpose(1, 0, 2);
  race copies(output);
  (copies.enter(strided_copy<Each, Index, decltype(Access::from(sliced{}))>,
                {512 / block_size, 512, 256 / Each}, Access::from(target), Access::from(source)),
   ...);
  copies.print("strided copy", Each, sizeof(Index));
}

template <class... Access>
void run_all() {
  run_shape<1, int, Access...>();
  run_shape<16, int, Access...>();
  run_shape<1, index_t, Access...>();
  run_shape<16, index_t, Access...>();
}

}  // namespace

int main() try {
  std::printf("%s. The raw pointer's milliseconds, and the others' time over that.\n\n",
              support::gpu_properties().name);
  std::printf(
      "| Kernel | Index bits | raw pointer | `unchecked` | `strict` | `wraparound` | `periodic` | "
      "`((i %% n) + n) %% n` |");
#if defined(__HIP__)
  std::puts("\n|---|---|---|---|---|---|---|---|");
#else
  std::puts(" `mdspan` |\n|---|---|---|---|---|---|---|---|---|");
#endif
  run_all<raw_pointers, spans<bounds::unchecked>, spans<bounds::strict>, spans<bounds::wraparound>,
          spans<bounds::periodic>, hand_written_modulo
#if !defined(__HIP__)
          ,
          mdspans
#endif
          >();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
