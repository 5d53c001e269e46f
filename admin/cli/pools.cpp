// list and get.

#include "pools.hpp"

#include <spdlog/fmt/fmt.h>

#include "alerts.hpp"
#include "change.hpp"
#include "commands.hpp"
#include "output.hpp"

namespace dynpool::cli {
namespace {

Exit run_list(const Arguments& arguments) {
  const Server server{arguments};
  const Reply reply = server.get("/pools");
  if (arguments.has("--json")) {
    print_json(*reply.document);
    return Exit::ok;
  }
  const Reply alerts = server.get("/alerts");
  Table table{{{"POOL"},
               {"STATE"},
               numbers("CORE"),
               numbers("THREADS"),
               numbers("ACTIVE"),
               numbers("QUEUED"),
               numbers("COMPLETED"),
               numbers("FAILED"),
               numbers("REJECTED"),
               {"ALERTS"}}};
  for (const json::Node& pool : reply.at("pools").items()) {
    const json::Node stats = pool.at("stats");
    table.add({shown(pool.at("name")), shown(pool.at("state")),
               shown(pool.at("settings").at("corePoolSize")), shown_threads(pool),
               shown(stats.at("active")), shown_queue(pool), shown(stats.at("completed")),
               shown(stats.at("failed")), shown(stats.at("rejected")),
               firing_alerts(alerts, pool.at("name").text())});
  }
  table.print_or("No pools.");
  return Exit::ok;
}

/// "alerts.taskStuck.hold" in nested objects.
json::Node descend(json::Node node, std::string_view name) {
  for (std::size_t dot = name.find('.'); dot != std::string_view::npos; dot = name.find('.')) {
    node = node.at(name.substr(0, dot));
    name.remove_prefix(dot + 1);
  }
  return node.at(name);
}

std::string note_on(const json::Node& pool, const std::string& setting) {
  if (const auto winner = pool.at("yields").find(setting)) return "yields to " + winner->text();
  const auto overridden = pool.at("overrides").find(setting);
  const auto left = overridden ? overridden->find("expiresIn") : std::nullopt;
  return left ? "expires in " + left->text() : "";
}

// By the server's list of settings, which may be newer than this program's.
void print_settings(const json::Node& pool, bool all) {
  const bool tuned = descend(pool, "settings.autoTune.enabled").flag();
  Table table{{{"SETTING"}, {"VALUE"}, {"ORIGIN"}, {""}}};
  for (const auto& [name, origin] : pool.at("origins").members()) {
    const bool detail = name.starts_with("alerts.") ||
                        (name.starts_with("autoTune.") && name != "autoTune.enabled" && !tuned);
    if (!all && detail && origin.text() == "code") continue;
    table.add(
        {name, shown(descend(pool.at("settings"), name)), shown(origin), note_on(pool, name)});
  }
  table.print();
}

/// "9 rejected (7 saturated, 2 evicted)".
std::string with_reasons(const json::Node& stats, const std::string& outcome) {
  std::vector<std::string> reasons;
  for (const auto& [reason, count] : stats.at(outcome + "ByReason").members()) {
    if (count.integer() > 0) reasons.push_back(shown(count) + ' ' + reason);
  }
  const std::string total = shown(stats.at(outcome)) + ' ' + outcome;
  return reasons.empty() ? total : fmt::format("{} ({})", total, fmt::join(reasons, ", "));
}

void print_load(const json::Node& pool) {
  const json::Node stats = pool.at("stats");
  print(fmt::format("Threads  {}, {} active, {} at most so far", shown_threads(pool),
                    shown(stats.at("active")), shown(stats.at("largestThreads"))));
  print(fmt::format("Queue    {}, oldest {}", shown_queue(pool),
                    shown_seconds(stats.at("oldestQueuedSeconds"))));
  print(fmt::format("Tasks    {} submitted, {} completed, {} failed, {}, {}",
                    shown(stats.at("submitted")), shown(stats.at("completed")),
                    shown(stats.at("failed")), with_reasons(stats, "rejected"),
                    with_reasons(stats, "dropped")));
  for (const auto& [title, key] : {std::pair{"Wait", "wait"}, {"Run", "run"}}) {
    const json::Node times = stats.at(key);
    print(fmt::format("{:8} mean {}, p50 {}, p99 {}", title, shown_seconds(times.at("meanSeconds")),
                      shown_seconds(times.at("p50Seconds")),
                      shown_seconds(times.at("p99Seconds"))));
  }
  if (const auto guard = pool.find("guard")) {
    const bool running = guard->at("state").text() == "running";
    print(fmt::format(
        "Guard    version {}, {}. {}", shown(guard->at("version")), shown(guard->at("state")),
        running ? shown(guard->at("remaining")) + " left." : shown(guard->at("explanation"))));
  }
}

void print_named_tasks(const json::Node& stats) {
  Table table{
      {{"TASK"}, numbers("RUNS"), numbers("FAILED"), numbers("P99-WAIT"), numbers("P99-RUN")}};
  for (const json::Node& task : stats.at("named").items()) {
    table.add({shown(task.at("name")), shown(task.at("run").at("count")), shown(task.at("failed")),
               shown_seconds(task.at("wait").at("p99Seconds")),
               shown_seconds(task.at("run").at("p99Seconds"))});
  }
  if (table.empty()) return;
  print();
  table.print();
}

Exit run_get(const Arguments& arguments) {
  const Reply pool = Server{arguments}.get(pool_path(arguments));
  if (arguments.has("--json")) {
    print_json(*pool.document);
    return Exit::ok;
  }
  print(fmt::format("Pool     {} of {} on {}, {}, version {}", shown(pool.at("name")),
                    shown(pool.at("service")), shown(pool.at("instance")), shown(pool.at("state")),
                    shown(pool.at("version"))));
  print_load(pool.root());
  print();
  print_settings(pool.root(), arguments.has("--all"));
  print_named_tasks(pool.at("stats"));
  remark_on_warnings(pool.root());
  return Exit::ok;
}

}  // namespace

std::string shown_threads(const json::Node& pool) {
  return shown(pool.at("stats").at("threads")) + '/' + shown(pool.at("settings").at("maxPoolSize"));
}

std::string shown_queue(const json::Node& pool) {
  return shown(pool.at("stats").at("queued")) + '/' +
         shown(pool.at("settings").at("queueCapacity"));
}

Command list_command() {
  return {.name = "list",
          .summary = "Show every pool, with its totals and firing alerts",
          .examples = {"list", "list --json | jq -r '.pools[].name'"},
          .run = run_list};
}

Command get_command() {
  return {
      .name = "get",
      .summary = "Show a pool's load, its settings and where each comes from",
      .parameters = {pool_parameter, {"--all", "", "Also the alerts' and the tuner's settings"}},
      .examples = {"get orders", "get orders --json | jq .stats.queued"},
      .run = run_get};
}

}  // namespace dynpool::cli
