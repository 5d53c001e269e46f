#include <spdlog/fmt/fmt.h>

#include "assignments.hpp"
#include "change.hpp"
#include "commands.hpp"
#include "output.hpp"

namespace dynpool::cli {
namespace {

constexpr const char* advised_guard = "30s";

void print_advice(const std::string& pool, const Reply& advice) {
  print(fmt::format("{}: {}", pool, shown(advice.at("diagnosis"))));
  print(shown(advice.at("explanation")));
}

void check_terms_apply(const Arguments& arguments) {
  for (const Parameter& term : with_change_options({})) {
    if (arguments.has(term.name)) throw Failure{Exit::usage, term.name + " needs --apply"};
  }
}

Exit run_advise(const Arguments& arguments) {
  const bool applies = arguments.has("--apply");
  if (!applies) check_terms_apply(arguments);
  const Server server{arguments};
  const std::string pool = *arguments.text(pool_parameter.name);
  const Reply advice = server.get(pool_path(pool) + "/advice");
  const json::SettingEdits change = json::read_edits(advice.at("change"));

  if (!arguments.has("--json")) print_advice(pool, advice);
  if (applies && !change.empty()) {
    if (!arguments.has("--json")) print();
    return make_change(server, arguments,
                       {.method = "PATCH",
                        .path = pool_path(pool),
                        .query = {{"guard", advised_guard},
                                  {"reason", "advice: " + advice.at("diagnosis").text()}},
                        .body = patch_body(change)});
  }
  if (arguments.has("--json")) {
    print_json(*advice.document);
  } else if (!change.empty()) {
    print();
    print("To follow it, add --apply. That is the same as:");
    print(fmt::format("  dynpoolctl set {} {} --guard {}", pool, write_assignments(change),
                      advised_guard));
  } else if (applies) {
    print("No change is advised, so none is made.");
  }
  return Exit::ok;
}

}  // namespace

Command advise_command() {
  const Parameter apply{"--apply", "",
                        fmt::format("Make the advised change, guarded for {}", advised_guard)};
  return {.name = "advise",
          .summary = "Say what is wrong with a pool and what to set",
          .parameters = with_change_options({pool_parameter, apply}),
          .examples = {"advise orders", "advise orders --apply", "advise orders --apply --for 1h"},
          .run = run_advise};
}

}  // namespace dynpool::cli
