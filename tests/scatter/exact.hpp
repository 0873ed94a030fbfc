// Seeded exact scatters, checked bit for bit against big_sum.hpp.
#pragma once

#include <map>

#include "tests/scatter/big_sum.hpp"
#include "tests/scatter/ways.hpp"

namespace testing {

enum class spread {
  narrow,     ///< a dozen binades, and a third zeros
  ties,       ///< powers of two that lie a significand apart, and of which many cancel
  same_sign,  ///< the largest significands, so that every word carries
  wide,       ///< sixty binades
  smallest,   ///< subnormals and their neighbours
  largest,    ///< sums that overflow on the way or at the end
  anything,   ///< any bits, special values too
};

template <class T>
T draw_term(spread kind, std::mt19937_64& random) {
  using form = format<T>;
  const auto below = [&](int count) {
    return static_cast<int>(random() % static_cast<unsigned>(count));
  };
  bits_t sign = below(2) == 0 ? form::sign : 0;
  bits_t fraction = random() % (form::one << form::fraction);
  int exponent = form::bias;
  if (kind == spread::narrow && below(3) == 0) return from_bits<T>(sign);
  if (kind == spread::narrow) exponent -= below(12);
  if (kind == spread::ties) {
    fraction = below(4) == 0 ? 1 : 0;
    exponent += 10 - below(4) * (form::fraction + below(3));
  }
  if (kind == spread::same_sign) {
    sign = form::sign;
    fraction |= (form::one << form::fraction) - 4;
    exponent += below(100) == 0 ? -31 : 0;
  }
  if (kind == spread::wide) exponent += below(60) - 50;
  if (kind == spread::smallest) exponent = below(3);
  if (kind == spread::largest) exponent = 2 * form::bias - below(3);
  if (kind == spread::anything) {
    exponent = below(2 * form::bias + 1);
    if (below(3000) == 0)
      return from_bits<T>(sign | form::infinity | (below(3) == 0 ? fraction : 0));
  }
  return from_bits<T>(sign | static_cast<bits_t>(std::max(exponent, 0)) << form::fraction |
                      fraction);
}

/// The exact sum as a double, over the count.
template <class T>
T exact_mean(const std::vector<T>& terms) {
  std::vector<double> wide;
  for (const T term : terms) wide.push_back(static_cast<double>(format<T>::decode(term)));
  const double mean = exact_result(0.0, wide) / static_cast<double>(terms.size());
  return std::isnan(mean) ? exact_result(T{}, terms) : format<T>::encode(mean);
}

template <class T, class I>
std::vector<T> exact_results(const scatter_case<T, I>& posed, bool averages = false) {
  std::vector<T> expected = posed.before;
  std::map<T*, std::vector<T>> terms;
  posed.for_each_update(expected, [&](T& element, T value) { terms[&element].push_back(value); });
  for (auto& [element, own] : terms)
    *element = averages ? exact_mean(own) : exact_result(*element, std::move(own));
  return expected;
}

template <class T, class I, int Rank, class Op = atomspan::detail::add_op>
void check_exact(const scenario& asked, spread kind) {
  std::mt19937_64 random(13);
  const auto draw_old = [&] {
    const bits_t unusual[] = {0, format<T>::sign, format<T>::infinity, format<T>::infinity + 5, 1};
    if (random() % 3 == 0) return from_bits<T>(unusual[random() % 5]);
    return draw_term<T>(random() % 9 == 0 ? spread::anything : kind, random);
  };
  const scatter_case<T, I> posed(asked, draw_old, [&] { return draw_term<T>(kind, random); });
  CAPTURE(kind);
  posed.template check<Rank>(
      Op{}, exact_results(posed, std::is_same_v<Op, atomspan::detail::mean_op>), bits_of<T>);
}

/// Every scenario with every spread. A slow machine takes a seeded two of those.
template <class T, class I, int Rank, class Op = atomspan::detail::add_op>
void check_exact_everywhere() {
  // The executor's run at 32 lanes starts at another spread, so that its two runs cover more.
  int turn = sizeof(T) + Rank + (std::getenv("ATOMSPAN_LANES") != nullptr ? 3 : 0);
  for (const scenario& asked : Rank == 1 ? element_scenarios() : row_scenarios()) {
    for (int i = 0; i < (is_slow ? 2 : 7); ++i)
      check_exact<T, I, Rank, Op>(asked, static_cast<spread>(turn++ % 7));
  }
  if (Rank == 1 || !GPU_BUILD) return;
  const std::vector<scenario> many = surveyed_scenarios(surveying_multiprocessors());
  for (std::size_t i = 0; i < (is_slow ? 2 : many.size()); ++i, ++turn)
    check_exact<T, I, Rank, Op>(many[static_cast<std::size_t>(turn) % many.size()],
                                static_cast<spread>(turn % 5));
}

}  // namespace testing
