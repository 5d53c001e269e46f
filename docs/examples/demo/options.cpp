#include "options.hpp"

#include <map>
#include <string>

#include <CLI/CLI.hpp>

namespace demo {

std::variant<Options, int> read_options(int argc, char** argv) {
  Options options{.scenario = scenarios().front()};
  std::map<std::string, Scenario> by_name;
  for (const Scenario& scenario : scenarios()) by_name.emplace(scenario.name, scenario);

  const auto set_scenario = [&](const std::string& name) { options.scenario = by_name.at(name); };
  const auto set_duration = [&](const std::string& text) {
    auto duration = dynpool::parse_duration(text);
    if (!duration) duration = dynpool::parse_duration(text + 's');
    if (!duration) throw CLI::ValidationError{"--duration", "expected one such as 30s or 5m"};
    options.duration = *duration;
  };

  CLI::App app{"A small service whose thread pool is too small for its load.", "dynpool-demo"};
  app.add_option("--port", options.server.port, "Port to serve on (8464); 0 picks a free one")
      ->check(CLI::Range(0, 65535));
  app.add_option_function<std::string>("--duration", set_duration, "End after this long: 30s, 5m");
  app.add_option_function<std::string>("--scenario", set_scenario, "Show another diagnosis")
      ->check(CLI::IsMember(by_name));
  app.add_option("--config", options.server.config_file, "Config file (DYNPOOL_CONFIG)");
  app.add_option("--state-file", options.server.state_file, "Keeps changes across restarts");
  app.add_option("--instance", options.server.instance, "This process's name in a fleet");
  app.footer("Changes need the token in DYNPOOL_TOKEN or, if that is unset, the one printed.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return options;
}

}  // namespace demo
