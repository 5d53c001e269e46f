#include "compare/report.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

namespace dynpool::bench {
namespace {

std::string with_unit(const std::string& figure, double value) {
  const auto digits = [](double number) {
    return number < 1000 ? fmt::format("{:.3g}", number) : fmt::format("{:.0f}", number);
  };
  if (figure != "time" && figure != "cpu" && figure != "median" && figure != "p99") {
    return digits(value);
  }
  if (value < 999.5) return digits(value) + " ns";
  return value < 999.5e3 ? digits(value / 1e3) + " µs" : digits(value / 1e6) + " ms";
}

std::set<std::string> figures_on(const Row& row) {
  std::set<std::string> names;
  for (const Contender& contender : row.contenders) {
    for (const Figures& run : contender.runs) {
      for (const auto& [name, value] : run) names.insert(name);
    }
  }
  return names;
}

nlohmann::json json_of(const Contender& contender, const std::set<std::string>& figures) {
  Figures medians;
  for (const std::string& figure : figures) {
    if (const auto median = contender.median(figure)) medians[figure] = *median;
  }
  return {{"name", contender.name}, {"median", medians}, {"runs", contender.runs}};
}

nlohmann::json json_of(const Verdict& verdict) {
  nlohmann::json object{{"figure", verdict.figure},
                        {"dynpool", verdict.ours},
                        {"limit", verdict.limit},
                        {"met", verdict.met()}};
  if (!verdict.versus.empty()) {
    object["versus"] = {{"name", verdict.versus}, {"value", verdict.theirs}};
    object["ratio"] = verdict.theirs / verdict.ours;
  }
  return object;
}

}  // namespace

std::string figures_table(const Row& row) {
  const std::set<std::string> figures = figures_on(row);
  std::string table = fmt::format("{:<26}", row.name);
  for (const std::string& figure : figures) table += fmt::format(" {:>11}", figure);
  for (const Contender& contender : row.contenders) {
    table += fmt::format("\n  {:<24}", contender.name);
    for (const std::string& figure : figures) {
      const auto median = contender.median(figure);
      table += fmt::format(" {:>11}", median ? with_unit(figure, *median) : "-");
    }
  }
  return table + '\n';
}

std::string verdicts_table(const std::vector<Row>& rows) {
  constexpr std::string_view line = "{:<24} {:<11} {:>9}  {:<20} {:>9} {:>7} {:>9}  {}\n";
  std::string table =
      fmt::format(line, "row", "figure", "dynpool", "versus", "theirs", "ratio", "target", "");
  for (const Row& row : rows) {
    for (const Verdict& verdict : row.verdicts()) {
      const auto show = [&](double value) { return with_unit(verdict.figure, value); };
      const auto ratio = [&](double ours) { return fmt::format("{:.2f}×", verdict.theirs / ours); };
      const bool relative = !verdict.versus.empty();
      table +=
          fmt::format(line, row.name, verdict.figure, show(verdict.ours), verdict.versus,
                      relative ? show(verdict.theirs) : "", relative ? ratio(verdict.ours) : "",
                      relative ? ratio(verdict.limit) : "≤ " + show(verdict.limit),
                      verdict.met() ? "met" : "MISSED");
    }
  }
  return table;
}

std::string json_report(const std::vector<Row>& rows) {
  auto report = nlohmann::json::array();
  for (const Row& row : rows) {
    auto contenders = nlohmann::json::array();
    for (const Contender& each : row.contenders)
      contenders.push_back(json_of(each, figures_on(row)));
    auto goals = nlohmann::json::array();
    for (const Verdict& each : row.verdicts()) goals.push_back(json_of(each));
    report.push_back({{"row", row.name}, {"contenders", contenders}, {"goals", goals}});
  }
  return report.dump(2) + '\n';
}

}  // namespace dynpool::bench
