#include "compare/programs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <set>
#include <sstream>
#include <stdexcept>

namespace dynpool::bench {
namespace {

namespace fs = std::filesystem;

std::string for_shell(const std::string& word) {
  std::string quoted = "'";
  for (const char each : word) quoted += each == '\'' ? "'\\''" : std::string{each};
  return quoted + "'";
}

/// Blocks on a pipe, where polling for the exit would take time from the benchmark.
std::istringstream output_of(const std::vector<std::string>& words) {
  std::string command = "timeout --foreground 120";
  for (const std::string& word : words) command += ' ' + for_shell(word);
  std::FILE* pipe = ::popen(command.c_str(), "r");
  if (pipe == nullptr) throw std::runtime_error{"cannot start " + command};
  std::string output;
  for (int next = 0; (next = std::fgetc(pipe)) != EOF;) output += static_cast<char>(next);
  if (::pclose(pipe) != 0) throw std::runtime_error{"failed or hung: " + command};
  return std::istringstream{output};
}

std::set<fs::path> programs_under(const fs::path& folder) {
  std::set<fs::path> programs;
  for (const auto& entry : fs::recursive_directory_iterator{folder}) {
    if (entry.is_regular_file() && entry.path().filename().string().starts_with("bench_") &&
        !entry.path().has_extension()) {
      programs.insert(fs::absolute(entry.path()));
    }
  }
  return programs;
}

void add_case(std::vector<Row>& rows, const fs::path& program, const std::string& line) {
  std::istringstream words{line};
  std::string name;
  std::string contender;
  std::string kind;
  words >> name >> contender >> kind;
  const Contender entry{contender, program, kind == "exact"};
  auto row = std::ranges::find(rows, name, &Row::name);
  if (row == rows.end()) row = rows.insert(row, {name});
  if (contender != "dynpool") {
    row->contenders.push_back(entry);
    return;
  }
  row->contenders.insert(row->contenders.begin(), entry);
  for (Goal goal; words >> goal.figure >> goal.versus >> goal.factor >> goal.allowance;) {
    row->goals.push_back(goal);
  }
}

}  // namespace

std::vector<Row> find_rows(const fs::path& folder) {
  std::vector<Row> rows;
  for (const fs::path& program : programs_under(folder)) {
    std::istringstream lines = output_of({program});
    for (std::string line; std::getline(lines, line);) add_case(rows, program, line);
  }
  return rows;
}

Figures run_once(const Row& row, const Contender& contender, int divisor) {
  std::istringstream words =
      output_of({contender.program, row.name, contender.name, std::to_string(divisor)});
  Figures figures;
  for (std::string figure; words >> figure;) {
    if (!(words >> figures[figure])) {
      throw std::runtime_error{fmt::format("{} gave no number for {}", contender.name, figure)};
    }
  }
  return figures;
}

}  // namespace dynpool::bench
