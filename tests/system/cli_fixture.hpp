#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <optional>

#include "admin/served_pool.hpp"
#include "support/demo.hpp"
#include "support/free_port.hpp"

namespace dynpool::test {

/// Runs dynpoolctl, which is never left to its default address.
class CliRunner {
 protected:
  ProcessOptions environment() const {
    return {.environment = {"DYNPOOL_URL=" + url, token_variable}};
  }

  static Command command(Command arguments) {
    arguments.insert(arguments.begin(), program_path("dynpoolctl"));
    return arguments;
  }

  Finished ctl(const Command& arguments) const { return run(command(arguments), environment()); }

  /// Runs a line of shell, in which $CTL is the program, on a pseudo-terminal.
  Finished on_terminal(const std::string& line) const {
    ProcessOptions options = environment();
    options.environment.push_back("CTL=" + program_path("dynpoolctl"));
    return run({"script", "--quiet", "--return", "--command", line, "/dev/null"}, options);
  }

  std::string url = "http://127.0.0.1:" + std::to_string(free_port());
  std::string token_variable = std::string{"DYNPOOL_TOKEN="} + admin_secret;
};

/// dynpoolctl, and a demo for it to talk to.
class Cli : public testing::Test, protected CliRunner {
 protected:
  void start_demo(const std::string& scenario, const Command& more = {}) {
    Command arguments{"--scenario", scenario};
    arguments.insert(arguments.end(), more.begin(), more.end());
    demo.emplace(demo_command(arguments), ProcessOptions{.environment = {token_variable}});
    url = demo->printed_after("address: ");
  }

  /// What the API itself says of the pool "orders".
  ApiReply orders(const std::string& rest = "") const {
    return call_api(demo->port(), "GET", "/api/v1/pools/orders" + rest);
  }

  std::optional<Demo> demo;
};

/// For rates and verdicts, which under a real clock would depend on how busy the machine is.
class CliOnAManualClock : public ServedPool, protected CliRunner {
 protected:
  CliOnAManualClock() {
    start();
    url = "http://127.0.0.1:" + std::to_string(server->port());
  }
};

inline void PrintTo(const Finished& finished, std::ostream* out) {
  *out << "status " << finished.status << "\nout: " << finished.out << "\nerr: " << finished.err;
}

/// It succeeded, and its output has a match for the regular expression.
inline auto prints_match(const std::string& pattern) {
  return testing::AllOf(testing::Field(&Finished::status, 0),
                        testing::Field(&Finished::out, testing::ContainsRegex(pattern)));
}

inline auto fails_with(int status, const std::string& message) {
  return testing::AllOf(testing::Field(&Finished::status, status),
                        testing::Field(&Finished::err, testing::HasSubstr(message)));
}

}  // namespace dynpool::test
