#include <spdlog/fmt/fmt.h>

#include <nlohmann/json.hpp>
#include <thread>

#include "alerts.hpp"
#include "commands.hpp"
#include "output.hpp"
#include "pools.hpp"
#include "support/text.hpp"

namespace dynpool::cli {
namespace {

using json::Json;

/// One picture. It is fetched whole before any of it is drawn, so that the screen does not flicker.
struct Frame {
  /// Their documents, each with its latest "sample" and, if one pool was named, its "workers".
  Json pools = Json::array();
  Reply alerts{};
};

Json latest_sample(const Server& server, const std::string& path) {
  const Reply reply = server.send({.path = path + "/samples", .query = {{"last", "2s"}}});
  const std::vector<json::Node> samples = reply.at("samples").items();
  return samples.empty() ? Json{} : samples.back().value();
}

Frame fetch_frame(const Server& server, const std::optional<std::string>& only) {
  Frame frame{.alerts = server.get("/alerts")};
  if (only) {
    Json& pool = frame.pools.emplace_back(*server.get(pool_path(*only)).document);
    pool["workers"] = server.get(pool_path(*only) + "/workers").at("workers").value();
  } else {
    frame.pools = server.get("/pools").at("pools").value();
  }
  for (Json& pool : frame.pools) {
    pool["sample"] = latest_sample(server, pool_path(json::Node{pool}.at("name").text()));
  }
  return frame;
}

std::vector<std::string> row_of(const json::Node& pool, const Reply& alerts) {
  const std::string name = pool.at("name").text();
  std::vector<std::string> row{name, shown_threads(pool), shown(pool.at("stats").at("active")),
                               shown_queue(pool)};
  const auto sample = pool.find("sample");
  for (const char* key :
       {"submittedPerSecond", "completedPerSecond", "failedPerSecond", "rejectedPerSecond"}) {
    row.push_back(sample ? shown_rate(sample->at(key)) : "-");
  }
  for (const char* key : {"waitSeconds", "runSeconds"}) {
    const auto times = sample ? sample->find(key) : std::nullopt;
    row.push_back(times ? shown_seconds(times->at("p99")) : "-");
  }
  row.push_back(firing_alerts(alerts, name));
  return row;
}

/// They come longest first, so the ones that matter fit on a screen.
void print_workers(const json::Node& workers) {
  constexpr int most_shown = 15;
  Table table{{numbers("THREAD"), numbers("RUNNING"), {"TASK"}}};
  int busy = 0;
  for (const json::Node& worker : workers.items()) {
    if (!worker.at("active").flag() || ++busy > most_shown) continue;
    const auto task = worker.find("task");
    table.add({shown(worker.at("threadId")), shown_seconds(worker.at("runningSeconds")),
               task ? task->text() : "-"});
  }
  print();
  table.print_or("No task is running.");
  if (busy > most_shown) print(fmt::format("... and {} more", busy - most_shown));
}

void draw(const Frame& frame) {
  Table table{{{"POOL"},
               numbers("THREADS"),
               numbers("ACTIVE"),
               numbers("QUEUED"),
               numbers("IN/S"),
               numbers("DONE/S"),
               numbers("FAILED/S"),
               numbers("REJECTED/S"),
               numbers("P99-WAIT"),
               numbers("P99-RUN"),
               {"ALERTS"}}};
  const std::vector<json::Node> pools = json::Node{frame.pools}.items();
  for (const json::Node& pool : pools) table.add(row_of(pool, frame.alerts));
  if (!pools.empty()) {
    const Json now = support::format_time(std::chrono::system_clock::now());
    print(fmt::format("{} on {} at {}", shown(pools.front().at("service")),
                      shown(pools.front().at("instance")), shown_time(json::Node{now})));
  }
  table.print_or("No pools.");
  for (const json::Node& pool : pools) {
    if (const auto workers = pool.find("workers")) print_workers(*workers);
  }
}

Exit run_top(const Arguments& arguments) {
  const Duration interval = arguments.duration("--interval").value_or(std::chrono::seconds{1});
  const auto count = arguments.count("--count");
  const Server server{arguments};
  for (std::int64_t number = 1;; ++number) {
    try {
      const Frame frame = fetch_frame(server, arguments.text("POOL"));
      if (arguments.has("--json")) {
        print_json({{"pools", frame.pools}, {"alerts", frame.alerts.at("alerts").value()}}, true);
      } else {
        start_frame(number == 1);
        draw(frame);
      }
    } catch (const Failure& failure) {
      // A service that restarts under someone's eyes is worth waiting for.
      if (number == 1 || number == count || failure.status() == Exit::denied) throw;
      remark(fmt::format("{}; trying again", failure.what()));
    }
    if (number == count) return Exit::ok;
    flush_output();
    std::this_thread::sleep_for(interval);
  }
}

}  // namespace

Command top_command() {
  return {.name = "top",
          .summary = "Watch the pools' load, second by second",
          .parameters = {{"POOL", "", "Only this pool, and what its threads are running"},
                         {"--interval", "DURATION", "Between pictures (1s)"},
                         {"--count", "N", "End after N pictures; else Ctrl-C ends"}},
          .examples = {"top", "top orders", "top --json --count 60 > load.jsonl"},
          .run = run_top};
}

}  // namespace dynpool::cli
