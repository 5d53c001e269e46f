#include "commands.hpp"

#include "server.hpp"

namespace dynpool::cli {

Command program() {
  std::vector<Parameter> options = Server::parameters();
  options.push_back({"--json", "", "Print JSON in place of tables"});
  return {.name = "dynpoolctl",
          .summary = "See and change the thread pools of a running service.",
          .parameters = std::move(options),
          .examples = {"list", "advise orders", "set orders maxPoolSize=32 --guard 30s",
                       "rollback orders", "--url http://10.0.0.7:8464 top", "set --help"},
          .notes =
              "Exit status:\n"
              "  0 done                 3 server unreachable   6 overtaken by another change\n"
              "  1 refused or invalid   4 token denied         7 reverted by the guard\n"
              "  2 bad usage            5 not found            8 firing, for alerts --check",
          .subcommands = {
              list_command(),
              get_command(),
              top_command(),
              advise_command(),
              set_command(),
              history_command(),
              rollback_command(),
              alerts_command(),
              silence_command(),
              unsilence_command(),
              settings_command(),
              check_config_command(),
              fleet_command(),
          }};
}

}  // namespace dynpool::cli
