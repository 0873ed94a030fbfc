// The C++ side of models.py, which owns the arrays.
#include <cstdio>

#include <atomspan/half.hpp>
#include <atomspan/scatter.hpp>

namespace bench {

using namespace atomspan;

// models.py mirrors these three.
enum class call : int { add, padded_add, mean, maximum, arg_max, assign };

struct array {
  template <class T, int Rank>
  device_span<T, Rank> as() const {
    if constexpr (Rank == 1) return {static_cast<T*>(data), extents[0]};
    if constexpr (Rank == 2) return {static_cast<T*>(data), extents[0], extents[1]};
    if constexpr (Rank == 3) return {static_cast<T*>(data), extents[0], extents[1], extents[2]};
  }

  void* data;
  index_t rank;
  index_t extents[3];
};

struct request {
  call what;
  int is_bf16;
  int has_log;
  int axis;
  array out;
  array indices;
  array values;
  array positions;
};

template <class T>
void run(const on_gpu& where, const request& asked) {
  using index = const std::int64_t;
  const scatter_options along{.axis = asked.axis};
  if (asked.out.rank == 3) {
    return scatter_add(where, asked.out.as<T, 3>(), asked.indices.as<index, 3>(),
                       asked.values.as<const T, 3>(), along);
  }
  const auto out = asked.out.as<T, 2>();
  const auto values = asked.values.as<const T, 2>();
  if (asked.indices.rank == 2)
    return scatter_add(where, out, asked.indices.as<index, 2>(), values, along);
  const auto indices = asked.indices.as<index, 1>();
  switch (asked.what) {
    case call::add:
      return scatter_add(where, out, indices, values, along);
    case call::padded_add:
      return scatter_add(where, with_bounds<bounds::drop>(out), indices, values);
    case call::mean:
      return scatter_reduce(where, out, indices, values, op::mean);
    case call::maximum:
      return scatter_reduce(where, out, indices, values, op::maximum);
    case call::arg_max:
      return scatter_arg_max(where, out, asked.positions.as<std::int64_t, 2>(), indices, values);
    case call::assign:
      return scatter_reduce(where, out, indices, values, op::assign);
  }
}

}  // namespace bench

/// Returns false after printing an error.
extern "C" bool scatter(const bench::request* asked) try {
  using namespace bench;
  static fault_log log;
  const on_gpu where = asked->has_log != 0 ? on_gpu{nullptr, log} : on_gpu{};
  asked->is_bf16 != 0 ? run<bfloat16>(where, *asked) : run<float>(where, *asked);
  return true;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return false;
}
