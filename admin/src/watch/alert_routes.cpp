// Alerts and their silences over HTTP.

#include <algorithm>
#include <nlohmann/json.hpp>

#include "api/find_pool.hpp"
#include "api/query.hpp"
#include "http/problem.hpp"
#include "json/node.hpp"
#include "support/log.hpp"
#include "support/text.hpp"
#include "tune/advice_json.hpp"
#include "watch/routes.hpp"
#include "watch/watcher.hpp"

namespace dynpool::watch {
namespace {

using json::Json;

constexpr Duration shortest_silence = std::chrono::seconds{1};
constexpr Duration longest_silence = std::chrono::days{30};

void list_alerts(const WatchedPool& watched, Json& list) {
  Json advice;
  for (const Alert alert : all_alerts) {
    const AlertStatus& status = watched.alerts().status(alert);
    if (status.state == AlertState::quiet) continue;
    if (advice.is_null()) advice = tune::to_json(watched.advice());
    list.push_back({{"name", to_string(alert)},
                    {"pool", watched.pool().name()},
                    {"state", status.state == AlertState::firing ? "firing" : "pending"},
                    {"since", support::format_time(watched.wall_time(status.since))},
                    {"summary", status.summary},
                    {"silenced", status.silence.has_value()},
                    {"advice", advice}});
  }
}

void list_silences(const WatchedPool& watched, Json& list) {
  for (const Alert alert : all_alerts) {
    const std::optional<Silence>& silence = watched.alerts().status(alert).silence;
    if (!silence) continue;
    list.push_back({{"name", to_string(alert)},
                    {"pool", watched.pool().name()},
                    {"until", support::format_time(watched.wall_time(silence->until))},
                    {"reason", silence->reason}});
  }
}

/// The alert that a call names or, if it names none, all.
std::span<const Alert> chosen_alerts(const http::Call& call) {
  // An alert that is named in the body would otherwise be taken for all of them.
  if (const auto body = support::trim(call.request.body); !body.empty() && body != "{}") {
    throw http::Problem{400, "a silence takes no body: name the alert as ?alert=TaskStuck"};
  }
  const auto given = call.request.query.find("alert");
  if (given == call.request.query.end()) return all_alerts;
  std::array<std::string_view, all_alerts.size()> names;
  std::ranges::transform(all_alerts, names.begin(), [](Alert alert) { return to_string(alert); });
  const Json name = given->second;
  return std::span{all_alerts}.subspan(json::Node{name, "alert"}.choice(names), 1);
}

std::string name_of(std::span<const Alert> alerts) {
  return alerts.size() == 1 ? std::string{to_string(alerts.front())} : "every alert";
}

http::Response set_silence(Watcher& watcher, const PoolHandle& pool, std::span<const Alert> alerts,
                           const std::optional<Silence>& silence) {
  watcher.silence(pool, alerts, silence);
  Json silences = Json::array();
  watcher.visit(pool, [&](const WatchedPool& watched) { list_silences(watched, silences); });
  return {.body = json::dump({{"silences", std::move(silences)}})};
}

}  // namespace

void add_alert_routes(http::Router& router, const Registry& registry, Watcher& watcher) {
  const auto list = [&](const http::Call& call) {
    Json reply{{"alerts", Json::array()}, {"silences", Json::array()}};
    for (const PoolHandle& pool : registry.pools()) {
      if (!call.caller.may_see(pool.name())) continue;
      watcher.visit(pool, [&](const WatchedPool& watched) {
        list_alerts(watched, reply["alerts"]);
        list_silences(watched, reply["silences"]);
      });
    }
    return http::Response{.body = json::dump(reply)};
  };

  const auto silence = [&](const http::Call& call) {
    const PoolHandle pool = api::find_pool(registry, call);
    const auto alerts = chosen_alerts(call);
    const auto length = api::duration_parameter(call, "for", shortest_silence, longest_silence);
    if (!length) throw http::Problem{400, "a silence must expire: add ?for=30m", "for"};
    const std::string reason = api::reason_parameter(call);
    support::log_info("pool {}: {} silenced {} for {}{}{}", pool.name(), call.caller.actor,
                      name_of(alerts), format_duration(*length), reason.empty() ? "" : ": ",
                      reason);
    return set_silence(watcher, pool, alerts, Silence{after(pool.now(), *length), reason});
  };

  const auto end_silence = [&](const http::Call& call) {
    const PoolHandle pool = api::find_pool(registry, call);
    const auto alerts = chosen_alerts(call);
    support::log_info("pool {}: {} ended the silence of {}", pool.name(), call.caller.actor,
                      name_of(alerts));
    return set_silence(watcher, pool, alerts, std::nullopt);
  };

  using enum http::Permission;
  router.add({"GET", "/api/v1/alerts", read, list});
  router.add({"POST", "/api/v1/pools/{name}/silence", write, silence, {"alert", "for", "reason"}});
  router.add({"DELETE", "/api/v1/pools/{name}/silence", write, end_silence, {"alert"}});
}

}  // namespace dynpool::watch
