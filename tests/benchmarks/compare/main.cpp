#include <fmt/core.h>
#include <fnmatch.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <fstream>
#include <iostream>

#include "compare/programs.hpp"
#include "compare/report.hpp"

namespace dynpool::bench {
namespace {

struct Request {
  std::filesystem::path folder;
  std::vector<std::string> rows{"*"};
  std::vector<std::string> peers{"*"};
  int runs = 5;
  bool smoke = false;
  bool list = false;
  std::filesystem::path json;
};

bool matches(const std::vector<std::string>& patterns, const std::string& name) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return ::fnmatch(pattern.c_str(), name.c_str(), FNM_LEADING_DIR) == 0;
  });
}

std::vector<Row> chosen_rows(const Request& request) {
  std::vector<Row> rows = find_rows(request.folder);
  std::erase_if(rows, [&](const Row& row) { return !matches(request.rows, row.name); });
  if (rows.empty()) throw std::invalid_argument{"no such row; --list names them"};
  for (Row& row : rows) {
    std::erase_if(row.contenders, [&](const Contender& each) {
      const bool always = each.name.starts_with("dynpool") || each.name == "ideal";
      return !always && !matches(request.peers, each.name);
    });
  }
  return rows;
}

/// Contenders take turns, and a different one opens each round, so that drift in the machine
/// favours none. Returns whether every run succeeded.
bool measure(Row& row, const Request& request) {
  bool succeeded = true;
  for (int round = 0; round < request.runs; ++round) {
    for (std::size_t turn = 0; turn < row.contenders.size(); ++turn) {
      Contender& contender =
          row.contenders[(turn + static_cast<std::size_t>(round)) % row.contenders.size()];
      if (contender.exact && round > 0) continue;
      try {
        contender.runs.push_back(run_once(row, contender, request.smoke ? 100 : 1));
      } catch (const std::runtime_error& error) {
        std::cerr << error.what() << '\n';
        succeeded = false;
      }
    }
  }
  return succeeded;
}

bool compare(const Request& request) {
  std::vector<Row> rows = chosen_rows(request);
  if (request.list) {
    for (const Row& row : rows) std::cout << row.name << '\n';
    return true;
  }

  const auto json_file = request.json.empty() ? request.folder / "results.json" : request.json;
  std::ofstream json{json_file};
  if (!json) throw std::runtime_error{"cannot write " + json_file.string()};
  if (const std::string absent{ABSENT_PEERS}; !absent.empty()) {  // NOLINT(*-string-init)
    std::cout << "Not installed, so skipped:" << absent << "\n\n";
  }

  bool succeeded = true;
  for (Row& row : rows) {
    succeeded &= measure(row, request);
    std::cout << figures_table(row) << '\n' << std::flush;
  }
  std::cout << verdicts_table(rows)
            << fmt::format("\nMedians of {} runs. All runs are in {}\n", request.runs,
                           json_file.string());
  json << json_report(rows);
  return succeeded;
}

}  // namespace
}  // namespace dynpool::bench

int main(int argc, char** argv) try {
  dynpool::bench::Request request;
  CLI::App app{"Runs benchmark programs in turn and holds dynpool's figures against its targets."};
  app.add_option("folder", request.folder, "Where the programs are; ./run bench supplies it")
      ->required()
      ->check(CLI::ExistingDirectory);
  app.add_option("--rows", request.rows, "Names, groups or patterns: post,submit/get,'queue/1*'")
      ->delimiter(',');
  app.add_option("--peers", request.peers, "Names or patterns: mutex,'folly*'; or none")
      ->delimiter(',');
  app.add_option("--runs", request.runs, "Runs of each case")
      ->check(CLI::Range(1, 1000))
      ->capture_default_str();
  app.add_flag("--smoke", request.smoke, "Do a hundredth of the work, to see that all of it runs");
  app.add_flag("--list", request.list, "Name the rows");
  app.add_option("--json", request.json, "Where to write the results");
  CLI11_PARSE(app, argc, argv);
  return dynpool::bench::compare(request) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
