#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

#include "support/child_process.hpp"
#include "support/paths.hpp"

namespace dynpool::test {

/// A running dynpool-demo that has introduced itself.
class Demo : public ChildProcess {
 public:
  /// `command` is one that demo_command() gave, perhaps behind a wrapper such as nice.
  explicit Demo(const Command& command, const ProcessOptions& options = {})
      : ChildProcess{command, options} {
    if (!prints("Ctrl-C ends.")) throw std::runtime_error{"the demo did not start: " + err()};
  }

  /// The rest of the line of output that begins with `start`; empty if there is none.
  std::string printed_after(const std::string& start) const {
    std::istringstream lines{out()};
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with(start)) return line.substr(start.size());
    }
    return {};
  }

  int port() const { return std::stoi(printed_after("address: http://127.0.0.1:")); }
};

/// Starts the demo on a free port.
inline Command demo_command(const Command& arguments = {}) {
  Command command{program_path("dynpool-demo"), "--port", "0"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return command;
}

}  // namespace dynpool::test
