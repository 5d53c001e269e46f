#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/eventually.hpp"
#include "support/temp_dir.hpp"

namespace dynpool::test {

/// A program, looked up on PATH, and its arguments.
using Command = std::vector<std::string>;

struct ProcessOptions {
  /// "NAME=value" entries, added to this process's environment.
  std::vector<std::string> environment{};
  /// All of the standard input.
  std::string input{};
  /// The working directory. Empty: this process's.
  std::string directory{};
};

/// A running program whose output is captured. It is killed on scope exit, and by the kernel if
/// the thread that started it ends, so not even a test that crashes leaves it behind.
class ChildProcess {
 public:
  /// A program that cannot be run exits with status 126 or 127, and says why in `err()`.
  explicit ChildProcess(const Command& command, const ProcessOptions& options = {});
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  pid_t pid() const { return pid_; }

  /// What it has written so far to standard output, and to standard error.
  std::string out() const;
  std::string err() const;

  /// Whether `text` showed up on either stream before the timeout.
  [[nodiscard]] bool prints(std::string_view text,
                            std::chrono::nanoseconds timeout = patience) const;

  void signal(int number) const;

  /// The exit status, or 128 plus the signal that ended it. Empty if it outlasts the timeout.
  std::optional<int> wait(std::chrono::nanoseconds timeout = patience);

 private:
  TempDir streams_;
  pid_t pid_ = -1;
  std::optional<int> status_;
};

struct Finished {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs a program to its end. Throws if it outlasts the timeout.
Finished run(const Command& command, const ProcessOptions& options = {},
             std::chrono::nanoseconds timeout = patience);

}  // namespace dynpool::test
