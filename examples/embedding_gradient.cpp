// Accumulates an embedding table's gradient in half precision, and survives a bad token id.
#include <random>

#include <atomspan/half.hpp>
#include <atomspan/scatter.hpp>

#include "support/buffer.hpp"
#include "support/example.hpp"
#include "support/here.hpp"

using namespace atomspan;

namespace {

constexpr index_t vocabulary = 5000;
constexpr index_t width = 64;
constexpr index_t tokens = 40'000;
constexpr int unknown_token = 1;
constexpr float step = 0x1p-7F;

bool accumulate() {
  // Token 0 is every other one. Added one by one in half precision, its sum would stall at 16.
  std::mt19937 random(1);
  std::vector<int> ids(tokens);
  for (std::size_t i = 1; i < ids.size(); i += 2)
    ids[i] = 2 + static_cast<int>(random() % (vocabulary - 2));
  ids[777] = 70'000;

  const support::buffer<int> id_memory(ids);
  const support::buffer<half> upstream(std::vector(tokens * width, half(step)));
  const support::buffer<half> table(vocabulary * width);
  // Under `strict`, a negative id is an error too.
  const device_span<half, 2, bounds::strict> gradient(table.data(), vocabulary, width);
  const device_span batch(id_memory.data(), tokens);
  const device_span rows(upstream.data(), tokens, width);
  const auto where = support::here();

  try {
    scatter_add(where, gradient, batch, rows);
    return false;
  } catch (const index_error& error) {
    std::printf("%s\nThe gradient is untouched; bad ids become the unknown token.\n", error.what());
  }
  for (int& id : ids) id = gradient.contains(id, 0) ? id : unknown_token;
  support::copy_bytes(id_memory.data(), ids.data(), id_memory.bytes());
  scatter_add(where, gradient, batch, rows);

  const std::vector<half> result = table.read();
  const device_span sums(result.data(), vocabulary, width);
  const auto frequent = static_cast<float>(sums(0, -1));
  const auto unknown = static_cast<float>(sums(unknown_token, -1));
  std::printf("token 0: %g (exactly %g); unknown token: %g\n", frequent, step * tokens / 2,
              unknown);
  return frequent == step * tokens / 2 && unknown == step;
}

}  // namespace

int main() { return support::run_example(accumulate); }
