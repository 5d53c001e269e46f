#include <spdlog/fmt/fmt.h>

#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "config/config.hpp"
#include "output.hpp"
#include "wording.hpp"

namespace dynpool::cli {
namespace {

Exit run_check_config(const Arguments& arguments) {
  const std::string file = *arguments.text("FILE");
  Limits limits;
  limits.max_threads = arguments.count("--max-threads").value_or(limits.max_threads);
  limits.max_queued = arguments.count("--max-queued").value_or(limits.max_queued);
  try {
    const config::Config config = config::check_config(file, limits);
    if (arguments.has("--json")) {
      print_json({{"file", file}, {"valid", true}});
    } else {
      print(fmt::format("{} is valid: {}, {}, {}.", file,
                        wording::counted(std::ssize(config.pools), "pool"),
                        wording::counted(std::ssize(config.channels), "channel"),
                        wording::counted(std::ssize(config.tokens), "token")));
    }
    return Exit::ok;
  } catch (const config::BadConfig& error) {
    if (arguments.has("--json")) {
      print_json({{"file", file}, {"valid", false}, {"error", error.what()}});
    }
    throw;
  }
}

}  // namespace

Command check_config_command() {
  return {.name = "check-config",
          .summary = "Check a config file; needs no server",
          .parameters = {{.name = "FILE", .help = "The config file", .required = true},
                         {"--max-threads", "N", "The limit set in code, if not the default"},
                         {"--max-queued", "N", "Likewise for the queue"}},
          .examples = {"check-config /etc/checkout/dynpool.json"},
          .run = run_check_config};
}

}  // namespace dynpool::cli
