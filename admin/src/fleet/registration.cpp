#include "fleet/registration.hpp"

#include <nlohmann/json.hpp>

#include "fleet/orders.hpp"
#include "json/settings.hpp"

namespace dynpool::fleet {
namespace {

json::Json report_json(const PoolReport& report) {
  json::Json pool{{"revision", report.revision}, {"settings", json::to_json(report.settings)}};
  if (const auto& refusal = report.refusal) {
    pool["refusal"] = {{"revision", refusal->revision}, {"error", refusal->error}};
  }
  if (const auto& canary = report.canary) {
    pool["canary"] = {{"revision", canary->revision},
                      {"state", canary->state},
                      {"explanation", canary->explanation}};
  }
  if (report.overrides != SettingsPatch{}) pool["overrides"] = json::to_json(report.overrides);
  if (!report.tuned.empty()) pool["tuned"] = report.tuned;
  return pool;
}

PoolReport read_report(const json::Node& pool) {
  PoolReport report{.revision = pool.at("revision").integer(0),
                    .settings = read_known_settings(pool.at("settings"))};
  if (const auto node = pool.find("refusal")) {
    report.refusal = {.revision = node->at("revision").integer(0)};
    report.refusal->error = node->at("error").text();
  }
  if (const auto node = pool.find("canary")) {
    report.canary = {.revision = node->at("revision").integer(0)};
    report.canary->state = node->at("state").text();
    report.canary->explanation = node->at("explanation").text();
  }
  if (const auto node = pool.find("overrides")) report.overrides = read_known_settings(*node);
  if (const auto node = pool.find("tuned")) {
    for (const json::Node& name : node->items()) report.tuned.push_back(name.text());
  }
  return report;
}

}  // namespace

json::Json to_json(const Registration& registration) {
  json::Json pools = json::Json::object();
  for (const auto& [name, report] : registration.pools) pools[name] = report_json(report);
  return {{"instance", registration.instance},
          {"started", registration.started},
          {"pools", std::move(pools)}};
}

Registration read_registration(std::string_view document) {
  const json::Json parsed = json::parse(document);
  const json::Node root{parsed};
  Registration registration;
  registration.instance = root.at("instance").text();
  registration.started = root.at("started").text();
  for (const auto& [name, pool] : root.at("pools").members()) {
    registration.pools[name] = read_report(pool);
  }
  return registration;
}

}  // namespace dynpool::fleet
