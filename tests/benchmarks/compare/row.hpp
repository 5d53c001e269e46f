#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/case.hpp"

namespace dynpool::bench {

struct Contender {
  std::string name;
  std::filesystem::path program;
  bool exact = false;
  std::vector<Figures> runs{};

  /// Over the runs. Empty if it does not measure that figure.
  std::optional<double> median(const std::string& figure) const;
};

/// How dynpool did against a goal.
struct Verdict {
  std::string figure;
  double ours = 0;
  /// The most that would have met the goal.
  double limit = 0;
  /// Empty if the goal is a plain limit.
  std::string versus{};
  double theirs = 0;

  bool met() const { return ours <= limit; }
};

struct Row {
  std::string name;
  std::vector<Contender> contenders{};
  std::vector<Goal> goals{};

  /// Null if it is not on this row.
  const Contender* find(const std::string& contender) const;

  /// One for each goal whose contenders ran.
  std::vector<Verdict> verdicts() const;
};

}  // namespace dynpool::bench
