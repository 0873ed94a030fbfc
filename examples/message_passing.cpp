// One message-passing step over a padded batch of graphs: each node takes the mean of its messages,
// and learns which edge brought the largest of each feature.
#include <random>

#include <atomspan/scatter.hpp>

#include "support/buffer.hpp"
#include "support/example.hpp"
#include "support/here.hpp"

using namespace atomspan;

namespace {

constexpr index_t graphs = 8;
constexpr index_t nodes = 50;
constexpr index_t most_edges = 200;
constexpr index_t features = 16;
constexpr int padding = -1;

struct step_result {
  std::vector<float> means;
  std::vector<float> maxima;
  std::vector<std::int64_t> edges;
};

step_result pass_messages(const std::vector<int>& target_list,
                          const std::vector<float>& message_list) {
  const support::buffer<int> target_memory(target_list);
  const support::buffer<float> message_memory(message_list);
  const support::buffer<float> means(graphs * nodes * features);
  const support::buffer<float> maxima(means.size());
  const support::buffer<std::int64_t> edges(means.size());

  // One index serves all of an edge's features.
  const device_span targets(target_memory.data(), graphs, most_edges, 1);
  const device_span messages(message_memory.data(), graphs, most_edges, features);
  // Under `drop`, -1 is skipped. By default it would be the last node.
  using node_features = device_span<float, 3, bounds::drop>;
  const auto where = support::here();
  scatter_reduce(where, node_features(means.data(), graphs, nodes, features), targets, messages,
                 op::mean, {.axis = 1});
  scatter_arg_max(where, node_features(maxima.data(), graphs, nodes, features),
                  device_span(edges.data(), graphs, nodes, features), targets, messages,
                  {.axis = 1});
  return {means.read(), maxima.read(), edges.read()};
}

bool run_step() {
  std::mt19937 random(1);
  std::vector<int> target_list(graphs * most_edges, padding);
  std::vector<float> message_list(graphs * most_edges * features);
  const device_span targets(target_list.data(), graphs, most_edges);
  const device_span messages(message_list.data(), graphs, most_edges, features);
  for (index_t graph = 0; graph < graphs; ++graph) {
    for (int& target : targets.row(graph).first(25 * (graph + 1)))
      target = static_cast<int>(random() % nodes);
  }
  for (float& value : message_list) value = -static_cast<float>(1 + random() % 1000) / 8;

  const step_result got = pass_messages(target_list, message_list);

  // The same, by a plain loop for each element.
  int wrong = 0;
  int silent = 0;
  for (std::size_t at = 0; at < got.means.size(); ++at) {
    const auto element = static_cast<index_t>(at);
    const index_t graph = element / features / nodes;
    const auto own = messages.slice(graph, range{}, element % features);
    double sum = 0;
    int count = 0;
    index_t best = -1;
    for (index_t edge = 0; edge < most_edges; ++edge) {
      if (targets(graph, edge) != element / features % nodes) continue;
      sum += own[edge];
      if (count++ == 0 || own[edge] > own[best]) best = edge;
    }
    silent += count == 0 ? 1 : 0;
    const bool is_right = got.edges[at] == best && got.maxima[at] == (count == 0 ? 0 : own[best]) &&
                          got.means[at] == (count == 0 ? 0 : static_cast<float>(sum / count));
    wrong += is_right ? 0 : 1;
  }
  std::printf("The last node's last feature: mean %g, maximum %g from edge %d\n", got.means.back(),
              got.maxima.back(), static_cast<int>(got.edges.back()));
  std::printf("%d nodes got no message; %d elements are wrong\n", silent / int{features}, wrong);
  return wrong == 0;
}

}  // namespace

int main() { return support::run_example(run_step); }
