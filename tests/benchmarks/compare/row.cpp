#include "compare/row.hpp"

#include <algorithm>

namespace dynpool::bench {
namespace {

bool is_peer(const std::string& name) {
  return name != "ideal" && !name.starts_with("dynpool") && !name.starts_with("jdk-");
}

const Contender* best_peer_on(const Row& row, const std::string& figure) {
  const Contender* best = nullptr;
  for (const Contender& each : row.contenders) {
    if (!is_peer(each.name) || !each.median(figure)) continue;
    if (best == nullptr || each.median(figure) < best->median(figure)) best = &each;
  }
  return best;
}

std::optional<Verdict> judge(const Row& row, const Goal& goal) {
  const Contender* dynpool = row.find("dynpool");
  const auto ours = dynpool != nullptr ? dynpool->median(goal.figure) : std::nullopt;
  if (!ours) return std::nullopt;
  if (goal.factor == 0) return Verdict{goal.figure, *ours, goal.allowance};

  const Contender* other =
      goal.versus == best_peer ? best_peer_on(row, goal.figure) : row.find(goal.versus);
  const auto theirs = other != nullptr ? other->median(goal.figure) : std::nullopt;
  if (!theirs) return std::nullopt;
  return Verdict{goal.figure, *ours, *theirs * goal.factor + goal.allowance, other->name, *theirs};
}

}  // namespace

std::optional<double> Contender::median(const std::string& figure) const {
  std::vector<double> values;
  for (const Figures& run : runs) {
    if (run.contains(figure)) values.push_back(run.at(figure));
  }
  if (values.empty()) return std::nullopt;
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

const Contender* Row::find(const std::string& contender) const {
  const auto found = std::ranges::find(contenders, contender, &Contender::name);
  return found == contenders.end() ? nullptr : &*found;
}

std::vector<Verdict> Row::verdicts() const {
  std::vector<Verdict> all;
  for (const Goal& goal : goals) {
    if (const auto verdict = judge(*this, goal)) all.push_back(*verdict);
  }
  return all;
}

}  // namespace dynpool::bench
