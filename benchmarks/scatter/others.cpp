// The other tasks of native.py.
#include "benchmarks/scatter/problem.hpp"

bench::any_problem* bench::pose_other(const request& asked) {
  if (asked.task == 3) return new problem<float, detail::unordered_add_op>(asked);
  if (asked.task == 4) return new problem<int, detail::add_op>(asked);
  if (asked.task == 5) return new problem<std::uint8_t, detail::add_op>(asked);
  if (asked.task == 6) return new problem<float, detail::maximum_op>(asked);
  if (asked.task == 7) return new problem<bfloat16, detail::maximum_op>(asked);
  if (asked.task == 8) return new problem<std::int64_t, detail::maximum_op>(asked);
  if (asked.task == 9) return new problem<double, detail::multiply_op>(asked);
  if (asked.task == 10) return new problem<half, detail::multiply_op>(asked);
  return nullptr;
}
