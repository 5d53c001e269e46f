#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "dynpool/duration.hpp"

// Commands are described as plain values, so that only main.cpp compiles the parser.
namespace dynpool::cli {

/// The exit status. Scripts rely on the numbers.
enum class Exit : std::uint8_t {
  ok = 0,
  refused = 1,
  usage = 2,
  unreachable = 3,
  denied = 4,
  not_found = 5,
  stale = 6,
  reverted = 7,
  firing = 8,
};

/// Ends the program with a message and a status. Any other exception counts as Exit::refused.
class Failure : public std::runtime_error {
 public:
  Failure(Exit status, const std::string& message) : std::runtime_error{message}, status_{status} {}

  Exit status() const { return status_; }

 private:
  Exit status_;
};

/// What was typed, by the names of the parameters, the global ones included. A getter throws
/// Failure for a value that is not of its kind.
class Arguments {
 public:
  using Values = std::map<std::string, std::vector<std::string>, std::less<>>;

  explicit Arguments(Values values) : values_{std::move(values)} {}

  bool has(std::string_view name) const { return values_.contains(name); }
  std::vector<std::string> all(std::string_view name) const;
  std::optional<std::string> text(std::string_view name) const;
  /// A whole number from 1 up.
  std::optional<std::int64_t> count(std::string_view name) const;
  /// Longer than zero.
  std::optional<Duration> duration(std::string_view name) const;

 private:
  Values values_;
};

struct Parameter {
  /// "POOL" for a positional one, "--guard" for an option.
  std::string name{};
  /// Stands for an option's value in the help. An option without one is a flag.
  std::string value{};
  std::string help{};
  bool required = false;
  bool repeats = false;
};

struct Command {
  std::string name{};
  std::string summary{};
  std::vector<Parameter> parameters{};
  /// Command lines, less the program's name.
  std::vector<std::string> examples{};
  /// Ends the help.
  std::string notes{};
  /// A command has either this or subcommands, which also take its options.
  std::function<Exit(const Arguments&)> run{};
  std::vector<Command> subcommands{};
};

}  // namespace dynpool::cli
