// Deposits a spiral of particles on a periodic grid, cloud-in-cell, and draws the density. The
// spiral sits near a corner, so it comes back in from the opposite edges. A second run takes the
// particles in another order: exact sums then give the same bits, and plain floats do not.
//
//   particles [PICTURE.png]
#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>
#include <random>
#include <string>

#include <atomspan/exact_sums.hpp>

#include "support/buffer.hpp"
#include "support/example.hpp"
#include "support/here.hpp"
#include "support/launch.hpp"
#include "support/png.hpp"

using namespace atomspan;

namespace {

constexpr int rows = 200;
constexpr int columns = 400;

struct particle {
  double y;
  double x;
};

template <class Grid>
struct deposit {
  ATOMSPAN_HOST_DEVICE void operator()(index_t id) const {
    const auto [y, x] = particles[id];
    const auto i = static_cast<int>(floor(y));
    const auto j = static_cast<int>(floor(x));
    const auto down = static_cast<float>(y - i);
    const auto right = static_cast<float>(x - j);
    grid(i, j).store_add((1 - down) * (1 - right));
    grid(i, j + 1).store_add((1 - down) * right);
    grid(i + 1, j).store_add(down * (1 - right));
    grid(i + 1, j + 1).store_add(down * right);
  }

  device_span<const particle> particles;
  Grid grid;
};

template <class Grid>
void deposit_on(Grid grid, const std::vector<particle>& particles) {
  const support::buffer<particle> all(particles);
  support::launch(all.size(), deposit<Grid>{{all.data(), all.size()}, grid});
}

std::vector<float> exact_density(const std::vector<particle>& particles) {
  const exact_sums<float, 2> sums(support::here(), rows, columns);
  deposit_on(sums.view<bounds::periodic>(), particles);
  const support::buffer<float> density(index_t{rows} * columns);
  sums.round_into(device_span(density.data(), rows, columns));
  return density.read();
}

std::vector<float> plain_density(const std::vector<particle>& particles) {
  const support::buffer<float> density(index_t{rows} * columns);
  const device_span<float, 2, bounds::periodic> grid(density.data(), rows, columns);
  deposit_on(relaxed_view<thread_scope::device>(grid), particles);
  return density.read();
}

int differences(const std::vector<float>& a, const std::vector<float>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0, std::plus{}, std::not_equal_to{});
}

std::vector<particle> spiral(int count) {
  std::mt19937 random(1);
  std::exponential_distribution<double> distance(1 / 38.0);
  std::normal_distribution<double> scatter;
  std::vector<particle> particles;
  for (int id = 0; id < count; ++id) {
    const double radius = distance(random);
    const double angle =
        2.6 * std::log1p(radius / 6) + id % 2 * std::numbers::pi + 0.3 * scatter(random);
    const double y = 50 + 0.8 * radius * std::sin(angle) + 1.5 * scatter(random);
    particles.push_back({y, 80 + radius * std::cos(angle) + 1.5 * scatter(random)});
  }
  return particles;
}

/// From black through blue to white, on a logarithmic scale.
void write_picture(const std::string& path, device_span<const float, 2> density) {
  const auto byte_of = [](double share) { return static_cast<char>(std::lround(255 * share)); };
  std::string palette;
  for (int shade = 0; shade < 256; ++shade) {
    for (const double power : {1.6, 1.1, 0.6}) palette += byte_of(std::pow(shade / 255.0, power));
  }
  const double peak = std::log1p(*std::max_element(density.begin(), density.end()));
  std::vector<std::string> lines;
  for (int row = 0; row < rows; ++row) {
    std::string& line = lines.emplace_back();
    for (const double mass : density.row(row)) line += byte_of(std::log1p(mass) / peak);
  }
  support::write_png(path, palette, lines);
}

bool simulate(const std::string& picture) {
  constexpr int count = 1'000'000;
  const std::vector<particle> particles = spiral(count);
  const std::vector<particle> reversed(particles.rbegin(), particles.rend());
  const std::vector<float> density = exact_density(particles);
  const int exact = differences(density, exact_density(reversed));
  const int plain = differences(plain_density(particles), plain_density(reversed));
  std::printf("Cells that differ between two runs: %d with exact sums, %d with plain floats\n",
              exact, plain);

  const double mass = std::accumulate(density.begin(), density.end(), 0.0);
  write_picture(picture, {density.data(), rows, columns});
  std::printf("%d particles of mass 1; mass on the grid %.2f; picture in %s\n", count, mass,
              picture.c_str());
  return exact == 0 && std::abs(mass - count) < 0.1;
}

}  // namespace

int main(int argc, char** argv) {
  return support::run_example([&] { return simulate(argc > 1 ? argv[1] : "particles.png"); });
}
