// Turns the description of the commands into a parser, and runs the one that was typed.

#include <iostream>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "commands.hpp"
#include "json/json.hpp"
#include "json/suggest.hpp"
#include "output.hpp"

namespace dynpool::cli {
namespace {

std::string footer_of(const Command& command) {
  std::string text = "Examples:";
  for (const std::string& example : command.examples) text += "\n  dynpoolctl " + example;
  return command.notes.empty() ? text : text + "\n\n" + command.notes;
}

void declare(CLI::App& app, const Command& command) {
  app.footer(footer_of(command));
  for (const Parameter& parameter : command.parameters) {
    if (parameter.name.starts_with("--") && parameter.value.empty()) {
      app.add_flag(parameter.name)->description(parameter.help)->disable_flag_override();
      continue;
    }
    CLI::Option* option = app.add_option(parameter.name)->description(parameter.help);
    option->type_name(parameter.value)->required(parameter.required);
    if (parameter.repeats) option->expected(1, -1)->allow_extra_args(parameter.value.empty());
  }
  app.require_subcommand(0, 1);
  for (const Command& inner : command.subcommands) {
    declare(*app.add_subcommand(inner.name, inner.summary), inner);
  }
}

Failure no_such_command(const Command& group, std::string_view word) {
  std::vector<std::string_view> names;
  names.reserve(group.subcommands.size());
  for (const Command& command : group.subcommands) names.emplace_back(command.name);
  const std::string hint = json::did_you_mean(word, names);
  return {Exit::usage,
          json::quote(word) + " is not a command" + (hint.empty() ? "; see --help" : hint)};
}

/// Walks down to the command that was typed, and gathers the values on the way.
Exit dispatch(const CLI::App& app, const Command& command, Arguments::Values values) {
  for (const Parameter& parameter : command.parameters) {
    const CLI::Option& option = *app.get_option(parameter.name);
    if (option.count() > 0) values[parameter.name] = option.results();
  }
  if (command.run) return command.run(Arguments{std::move(values)});
  for (const Command& inner : command.subcommands) {
    const CLI::App& chosen = *app.get_subcommand(inner.name);
    if (chosen.parsed()) return dispatch(chosen, inner, std::move(values));
  }
  std::cerr << app.help();
  return Exit::usage;
}

Exit run_program(int argc, char** argv) {
  const Command root = program();
  CLI::App app{root.summary, root.name};
  app.fallthrough();  // Global options may follow the command.
  app.set_version_flag("--version", root.name + " " DYNPOOL_VERSION);
  declare(app, root);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return Exit::ok;
  } catch (const CLI::ParseError& error) {
    const std::vector<std::string> unread = app.remaining();
    if (app.get_subcommands().empty() && !unread.empty() && !unread.front().starts_with('-')) {
      throw no_such_command(root, unread.front());
    }
    throw Failure{Exit::usage, std::string{error.what()} + "; see --help"};
  }
  return dispatch(app, root, {});
}

}  // namespace
}  // namespace dynpool::cli

int main(int argc, char** argv) {
  using namespace dynpool::cli;
  try {
    const Exit status = run_program(argc, argv);
    flush_output();
    return static_cast<int>(status);
  } catch (const std::exception& error) {
    remark(std::string{"dynpoolctl: "} + error.what());
    const auto* failure = dynamic_cast<const Failure*>(&error);
    return static_cast<int>(failure != nullptr ? failure->status() : Exit::refused);
  }
}
