// set, and settings, which tells what there is to set.

#include <nlohmann/json.hpp>

#include "assignments.hpp"
#include "change.hpp"
#include "commands.hpp"
#include "output.hpp"

namespace dynpool::cli {
namespace {

Exit run_set(const Arguments& arguments) {
  const json::SettingEdits edits = read_assignments(arguments.all(assignments_parameter.name));
  return make_change(Server{arguments}, arguments,
                     {.method = "PATCH", .path = pool_path(arguments), .body = patch_body(edits)});
}

Exit run_settings(const Arguments& arguments) {
  json::Json list = json::Json::array();
  for (const SettingField& field : setting_fields()) {
    const std::string values = accepted_values(field);
    list.push_back({{"name", field.name}, {"values", values}, {"description", field.description}});
    if (arguments.has("--json")) continue;
    print(field.name + ": " + values);
    print("    " + std::string{field.description});
  }
  if (arguments.has("--json")) print_json({{"settings", list}});
  return Exit::ok;
}

}  // namespace

Command set_command() {
  return {.name = "set",
          .summary = "Change settings of a pool, all of them or none",
          .parameters = with_change_options({pool_parameter, assignments_parameter}),
          .examples = {"set orders maxPoolSize=32 --guard 30s",
                       "set orders corePoolSize=16 maxPoolSize=64 --for 2h --reason 'flash sale'",
                       "set orders queueCapacity=50000 --dry-run",
                       "set orders alerts.queueWaitHigh.threshold=200ms",
                       "set orders maxPoolSize=null"},
          .notes = "dynpoolctl settings lists the names and what they take.",
          .run = run_set};
}

Command settings_command() {
  return {.name = "settings",
          .summary = "List the settings that a pool has",
          .examples = {"settings"},
          .run = run_settings};
}

}  // namespace dynpool::cli
