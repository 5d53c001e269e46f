#include "guard.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <thread>

#include "output.hpp"

namespace dynpool::cli {
namespace {

constexpr std::chrono::milliseconds poll_interval{200};
/// Rides out a dropped port-forward, or a restart after which the state file resumes the guard.
constexpr std::chrono::seconds longest_outage{10};

/// The guard that a pool has for the change that made `version`.
std::optional<json::Node> guard_of(const Reply& pool, std::int64_t version) {
  auto guard = pool.root().find("guard");
  return guard && guard->at("version").integer() == version ? guard : std::nullopt;
}

Reply poll_pool(const Server& server, const std::string& path) {
  const auto deadline = std::chrono::steady_clock::now() + longest_outage;
  while (true) {
    std::this_thread::sleep_for(poll_interval);
    try {
      return server.get(path);
    } catch (const Failure& failure) {
      if (failure.status() == Exit::unreachable && std::chrono::steady_clock::now() < deadline) {
        continue;
      }
      throw Failure{
          failure.status(),
          fmt::format("the change was made, but its verdict is unknown: {}", failure.what())};
    }
  }
}

void show_progress(StatusLine& line, const json::Node& guard) {
  constexpr int steps = 10;
  const int step = static_cast<int>(std::clamp(guard.at("progress").number(), 0.0, 1.0) * steps);
  std::string text = fmt::format("Guarding [{:#<{}}{:.<{}}] {} left", "", step, "", steps - step,
                                 shown(guard.at("remaining")));
  if (const json::Node after = guard.at("after"); after.at("seconds").number() > 0) {
    text += fmt::format(
        ": {:.0f} done/s, {:.0f} rejected/s, wait {}", after.at("completedPerSecond").number(),
        after.at("rejectedPerSecond").number(), shown_seconds(after.at("meanWaitSeconds")));
  }
  line.show(text, step);
}

}  // namespace

bool is_guarded(const Reply& change) {
  const auto guard = guard_of(change, change.at("version").integer());
  return guard && guard->at("state").text() == "running";
}

Reply await_verdict(const Server& server, const Reply& change) {
  const std::string path = pool_path(change.at("name").text());
  StatusLine line;
  for (Reply pool = change;; pool = poll_pool(server, path)) {
    const auto guard = guard_of(pool, change.at("version").integer());
    if (!guard) {
      throw Failure{Exit::stale,
                    "the change was made, but a later guard or a restart came before its verdict; "
                    "see dynpoolctl history"};
    }
    if (guard->at("state").text() != "running") return pool;
    show_progress(line, *guard);
  }
}

void print_verdict(const json::Node& guard) {
  Table table{{{""},
               numbers("IN/S"),
               numbers("DONE/S"),
               numbers("REJECTED/S"),
               numbers("WAIT"),
               numbers("RUN")}};
  for (const char* period : {"before", "after"}) {
    const json::Node seen = guard.at(period);
    table.add({period, shown_rate(seen.at("submittedPerSecond")),
               shown_rate(seen.at("completedPerSecond")), shown_rate(seen.at("rejectedPerSecond")),
               shown_seconds(seen.at("meanWaitSeconds")),
               shown_seconds(seen.at("meanRunSeconds"))});
  }
  print();
  table.print();
  print(fmt::format("Verdict: {}. {}", shown(guard.at("state")), shown(guard.at("explanation"))));
}

}  // namespace dynpool::cli
