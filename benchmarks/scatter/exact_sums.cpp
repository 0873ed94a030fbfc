// The first tasks of native.py.
#include "benchmarks/scatter/problem.hpp"

bench::any_problem* bench::pose_exact_sum(const request& asked) {
  if (asked.task == 0) return new problem<float, detail::add_op>(asked);
  if (asked.task == 1) return new problem<double, detail::add_op>(asked);
  if (asked.task == 2) return new problem<bfloat16, detail::add_op>(asked);
  return nullptr;
}
