// Whole applications, each written with atomspan, with plain CUDA and with libcu++.
#include "benchmarks/nvidia/deposit.hpp"
#include "benchmarks/nvidia/graph.hpp"
#include "benchmarks/nvidia/group_by.hpp"

using namespace bench;

namespace {

void print_table() {
  std::puts("\n| Application | atomspan | plain CUDA | libcu++ | Speed-up over plain CUDA |");
  std::puts("|---|---|---|---|---|");
  run_group_by();
  run_graph();
  run_deposit<float>("deposit, f32, ");
  run_deposit<double>("deposit, f64, ");
}

}  // namespace

int main() { return run_program(print_table); }
