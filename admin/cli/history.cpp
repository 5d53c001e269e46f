// history and rollback.

#include <spdlog/fmt/fmt.h>

#include <nlohmann/json.hpp>

#include "change.hpp"
#include "commands.hpp"
#include "output.hpp"

namespace dynpool::cli {
namespace {

std::string reason_of(const json::Node& record) {
  const std::string reason = record.at("reason").text();
  const std::string note = record.at("note").text();
  return note.empty() ? reason : fmt::format("{}{}({})", reason, reason.empty() ? "" : " ", note);
}

/// A record takes a row for each setting that it moved.
void add_record(Table& table, const json::Node& record) {
  std::vector<std::string> changes;
  for (const json::Node& change : record.at("changes").items()) {
    changes.push_back(fmt::format("{} {} -> {}", shown(change.at("field")), shown(change.at("old")),
                                  shown(change.at("new"))));
  }
  table.add({shown(record.at("version")), shown_time(record.at("time")), shown(record.at("origin")),
             shown(record.at("actor")), changes.empty() ? "-" : changes.front(),
             reason_of(record)});
  for (std::size_t i = 1; i < changes.size(); ++i) table.add({"", "", "", "", changes[i], ""});
}

Exit run_history(const Arguments& arguments) {
  const auto limit = arguments.count("--limit");
  const Reply reply = Server{arguments}.get(pool_path(arguments) + "/history");
  json::Json records = json::Json::array();
  Table table{{numbers("VERSION"), {"TIME"}, {"ORIGIN"}, {"ACTOR"}, {"CHANGE"}, {"REASON"}}};
  for (const json::Node& record : reply.at("history").items()) {
    if (std::ssize(records) == limit) break;
    records.push_back(record.value());
    add_record(table, record);
  }
  if (arguments.has("--json")) {
    print_json({{"history", records}});
  } else {
    table.print();
  }
  return Exit::ok;
}

Exit run_rollback(const Arguments& arguments) {
  const auto version = arguments.count("VERSION");
  return make_change(Server{arguments}, arguments,
                     {.method = "POST",
                      .path = pool_path(arguments) + "/rollback",
                      .body = version ? json::dump({{"version", *version}}) : "{}"});
}

}  // namespace

Command history_command() {
  return {.name = "history",
          .summary = "Show who changed a pool, when and why, newest first",
          .parameters = {pool_parameter, {"--limit", "N", "Show only the latest N changes"}},
          .examples = {"history orders", "history orders --limit 5"},
          .run = run_history};
}

Command rollback_command() {
  return {.name = "rollback",
          .summary = "Restore the settings of an earlier version",
          .parameters = with_change_options(
              {pool_parameter, {"VERSION", "", "From the history; else undo the latest change"}}),
          .examples = {"rollback orders", "rollback orders 5 --dry-run"},
          .run = run_rollback};
}

}  // namespace dynpool::cli
