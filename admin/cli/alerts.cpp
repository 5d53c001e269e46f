// alerts, silence and unsilence.

#include "alerts.hpp"

#include <algorithm>

#include "commands.hpp"
#include "output.hpp"

namespace dynpool::cli {
namespace {

const Parameter alert_parameter{"ALERT", "", "Such as TaskStuck; else all of the pool's"};

bool is_firing(const json::Node& alert) { return alert.at("state").text() == "firing"; }

void print_alerts(const std::vector<json::Node>& alerts) {
  Table table{{{"POOL"}, {"ALERT"}, {"STATE"}, {"SINCE"}, {"SUMMARY"}}};
  for (const json::Node& alert : alerts) {
    table.add({shown(alert.at("pool")), shown(alert.at("name")),
               shown(alert.at("state")) + (alert.at("silenced").flag() ? ",silenced" : ""),
               shown_time(alert.at("since")), shown(alert.at("summary"))});
  }
  table.print_or("No alerts.");
}

void print_silences(const std::vector<json::Node>& silences) {
  Table table{{{"POOL"}, {"SILENCED"}, {"UNTIL"}, {"REASON"}}};
  for (const json::Node& silence : silences) {
    table.add({shown(silence.at("pool")), shown(silence.at("name")),
               shown_time(silence.at("until")), shown(silence.at("reason"))});
  }
  table.print_or("No silences.");
}

Exit run_alerts(const Arguments& arguments) {
  const Reply reply = Server{arguments}.get("/alerts");
  const std::vector<json::Node> alerts = reply.at("alerts").items();
  if (arguments.has("--json")) {
    print_json(*reply.document);
  } else {
    print_alerts(alerts);
    if (const auto silences = reply.at("silences").items(); !silences.empty()) {
      print();
      print_silences(silences);
    }
  }
  const bool calls_for_help = std::ranges::any_of(alerts, [](const json::Node& alert) {
    return is_firing(alert) && !alert.at("silenced").flag();
  });
  return arguments.has("--check") && calls_for_help ? Exit::firing : Exit::ok;
}

Exit change_silence(const char* method, const Arguments& arguments) {
  http::Request request{.method = method, .path = pool_path(arguments) + "/silence"};
  if (const auto alert = arguments.text(alert_parameter.name)) request.query["alert"] = *alert;
  if (const auto reason = arguments.text("--reason")) request.query["reason"] = *reason;
  if (const auto time = arguments.duration("--for")) request.query["for"] = format_duration(*time);
  const Reply reply = Server{arguments}.send(request);
  if (arguments.has("--json")) {
    print_json(*reply.document);
  } else {
    print_silences(reply.at("silences").items());
  }
  return Exit::ok;
}

}  // namespace

std::string firing_alerts(const Reply& alerts, const std::string& pool) {
  std::string names;
  for (const json::Node& alert : alerts.at("alerts").items()) {
    if (alert.at("pool").text() != pool || !is_firing(alert)) continue;
    names += (names.empty() ? "" : ",") + alert.at("name").text();
  }
  return names.empty() ? "-" : names;
}

Command alerts_command() {
  return {.name = "alerts",
          .summary = "Show the alerts that are pending or firing, and the silences",
          .parameters = {{"--check", "", "Exit with 8 if one is firing and not silenced"}},
          .examples = {"alerts", "alerts --check && ./deploy"},
          .run = run_alerts};
}

Command silence_command() {
  return {.name = "silence",
          .summary = "Hold back the notices of a pool's alerts for a time",
          .parameters = {pool_parameter,
                         alert_parameter,
                         {"--for", "DURATION", "At most 30d", true},
                         {"--reason", "TEXT", "Shown with the silence"}},
          .examples = {"silence reports TaskStuck --for 2h --reason 'month end'"},
          .run = std::bind_front(change_silence, "POST")};
}

Command unsilence_command() {
  return {.name = "unsilence",
          .summary = "End a silence",
          .parameters = {pool_parameter, alert_parameter},
          .examples = {"unsilence reports TaskStuck"},
          .run = std::bind_front(change_silence, "DELETE")};
}

}  // namespace dynpool::cli
