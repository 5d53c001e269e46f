// The channels that speak in Prometheus's alerts: Alertmanager's API, and its webhooks' body.

#include <spdlog/fmt/fmt.h>
#include <nlohmann/json.hpp>

#include <functional>

#include "json/json.hpp"
#include "notify/dialect.hpp"
#include "support/text.hpp"

namespace dynpool::notify {
namespace {

using json::Json;

constexpr std::chrono::seconds resend_interval{30};
/// How long an alert outlives the last word of it, as when the process dies. It is also the life
/// of a change or a test, which nothing resolves.
constexpr std::chrono::seconds alert_lifetime = 4 * resend_interval;

/// The labels are an alert's identity, so whatever may change is an annotation.
Json labels_of(const Notice& notice) {
  Json labels{{"alertname", notice.name}, {"severity", notice.severity}};
  if (!notice.pool.empty()) labels["pool"] = notice.pool;
  labels["service"] = notice.service;
  labels["instance"] = notice.instance;
  return labels;
}

Json alert_of(const Notice& notice, std::chrono::system_clock::time_point now) {
  Json annotations{{"summary", notice.summary}};
  if (!notice.description.empty()) annotations["description"] = notice.description;
  for (const auto& [name, value] : notice.details) annotations[name] = value;
  // The wall clock may have been set back since the alert began.
  const auto end = std::max(
      notice.since, notice.kind == Notice::Kind::resolved ? notice.time : now + alert_lifetime);
  return {{"labels", labels_of(notice)},
          {"annotations", annotations},
          {"startsAt", support::format_time(notice.since)},
          {"endsAt", support::format_time(end)}};
}

http::ClientRequest bearer_request(const ChannelConfig& channel, http::Url url, const Json& body) {
  http::ClientRequest request{.url = std::move(url), .body = json::dump(body)};
  if (!channel.secret.empty()) request.headers.emplace("Authorization", "Bearer " + channel.secret);
  return request;
}

http::ClientRequest format_webhook(const Letter& letter) {
  const Notice& notice = letter.notices.front();
  const Json labels = labels_of(notice);
  const std::string fingerprint =
      fmt::format("{:016x}", std::hash<std::string>{}(json::dump(labels)));
  const char* status = notice.kind == Notice::Kind::resolved ? "resolved" : "firing";
  Json alert = alert_of(notice, letter.now);
  if (notice.kind == Notice::Kind::firing) alert["endsAt"] = "0001-01-01T00:00:00Z";  // Not known.
  alert["status"] = status;
  alert["generatorURL"] = "";
  alert["fingerprint"] = fingerprint;
  return bearer_request(letter.channel, letter.channel.url,
                        {{"version", "4"},
                         {"status", status},
                         {"receiver", letter.channel.name},
                         {"alerts", Json::array({alert})},
                         {"groupKey", fingerprint},
                         {"groupLabels", labels},
                         {"commonLabels", labels},
                         {"commonAnnotations", alert["annotations"]},
                         {"externalURL", ""},
                         {"truncatedAlerts", 0}});
}

http::ClientRequest format_alertmanager(const Letter& letter) {
  Json alerts = Json::array();
  for (const Notice& notice : letter.notices) alerts.push_back(alert_of(notice, letter.now));
  constexpr std::string_view api = "/api/v2/alerts";
  const http::Url& url = letter.channel.url;
  return bearer_request(letter.channel, url.target.ends_with(api) ? url : url / api, alerts);
}

}  // namespace

Dialect webhook_dialect() { return {.format = format_webhook}; }

Dialect alertmanager_dialect() {
  return {.format = format_alertmanager, .pace = {.resend = resend_interval}};
}

}  // namespace dynpool::notify
