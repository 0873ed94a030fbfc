// Each floating type and rank appears; their product would take too long to build.
#include "tests/scatter/exact.hpp"

using namespace atomspan;
using namespace testing;

TEST_CASE("sums of floats are exact") {
  check_exact_everywhere<float, int, 1>();
  check_exact_everywhere<float, int, 2>();
}

TEST_CASE("sums of doubles are exact") {
  check_exact_everywhere<double, long, 1>();
  check_exact_everywhere<double, long, 2>();
}

TEST_CASE("sums of 16-bit floats are exact") {
  check_exact_everywhere<half, unsigned, 1>();
  check_exact_everywhere<bfloat16, int, 2>();
}

#if GPU_BUILD
TEST_CASE("buckets are exact in sections, whether the helpers' entries fit or not") {
  std::mt19937_64 random(5);
  const auto draw = [&] { return draw_term<float>(spread::wide, random); };
  const scatter_case<float, int> posed({keys::clustered, 140'001, 40'000}, draw, draw);
  const support::buffer<float> out(posed.before);
  const support::buffer<float> in(posed.values);
  const support::buffer<int> picks(posed.indices);
  const auto job = detail::arguments_of<detail::add_op>(device_span(out.data(), posed.asked.bins),
                                                        device_span(picks.data(), picks.size()),
                                                        device_span(in.data(), in.size()))
                       .job();
  const detail::gpu_limits limits = detail::current_limits();
  detail::bucket_plan plan =
      detail::plan_sections<detail::exact_tally<float>>(job.sizes(), limits, 15, 0);
  plan.heavy_terms = 1 << 14;
  const support::buffer<std::byte> scratch(plan.bytes);
  for (const index_t helper_bytes : {plan.helper_bytes, index_t{16}}) {
    CAPTURE(helper_bytes);
    plan.helper_bytes = helper_bytes;
    support::copy_bytes(out.data(), posed.before.data(), out.bytes());
    detail::enqueue_buckets(
        job,
        {{reinterpret_cast<detail::call_notes*>(scratch.data()), nullptr, true}, nullptr, limits},
        plan);
    CHECK(std::ranges::equal(out.read(), exact_results(posed), {}, bits_of<float>, bits_of<float>));
  }
}
#endif
