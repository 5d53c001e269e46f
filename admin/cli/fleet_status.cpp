#include <spdlog/fmt/fmt.h>
#include <nlohmann/json.hpp>

#include "fleet.hpp"
#include "json/settings.hpp"
#include "output.hpp"

namespace dynpool::cli {
namespace {

/// How one pool of one instance stands to what etcd holds.
struct FleetDrift {
  static constexpr std::string_view none = "current";

  std::string_view state;
  std::string detail{};
};

FleetDrift drift_of(const fleet::PoolReport& report, const fleet::Orders& orders,
                    const std::string& pool) {
  const fleet::Revision wanted = orders.contains(pool) ? orders.at(pool).lasting.revision : 0;
  if (report.refusal && report.refusal->revision == wanted) {
    return {"refused", report.refusal->error};
  }
  if (report.revision != wanted) return {"behind", "has " + shown_settings(report.settings)};
  if (report.canary) return {"canary", report.canary->state};
  return {FleetDrift::none};
}

/// What hides the fleet's settings.
std::string shown_overrides(const fleet::PoolReport& report) {
  std::vector<std::string> words;
  if (report.overrides != SettingsPatch{}) words.push_back(shown_settings(report.overrides));
  for (const std::string& name : report.tuned) words.push_back(name + "=(tuner)");
  return words.empty() ? "-" : fmt::format("{}", fmt::join(words, " "));
}

void print_fleet_instances(const Roster& roster, const fleet::Orders& orders) {
  Table table{{{"INSTANCE"}, {"POOL"}, numbers("REVISION"), {"STATE"}, {"OVERRIDES"}, {""}}};
  for (const auto& [name, instance] : roster) {
    if (instance.pools.empty()) table.add({name, "-", "-", "-", "-", ""});
    for (const auto& [pool, report] : instance.pools) {
      const auto [state, detail] = drift_of(report, orders, pool);
      table.add({name, pool, report.revision == 0 ? "-" : std::to_string(report.revision),
                 std::string{state}, shown_overrides(report), detail});
    }
  }
  table.print_or("No instance is registered.");
}

std::string shown_order(const fleet::Order& order) {
  if (!order.lasting.error.empty()) return "unreadable: " + order.lasting.error;
  std::string settings = shown_settings(order.lasting.settings);
  if (!order.canary) return settings;
  return fmt::format("{} (canary on {}: {})", settings, order.canary->instances.size(),
                     shown_settings(order.canary->proposal.settings));
}

void print_fleet_pools(const Roster& roster, const fleet::Orders& orders, const fleet::Keys& keys) {
  Table table{
      {{"POOL"}, numbers("REVISION"), numbers("CURRENT"), numbers("OVERRIDDEN"), {"SETTINGS"}}};
  for (const auto& [pool, order] : orders) {
    int all = 0;
    int current = 0;
    int overridden = 0;
    for (const auto& [name, instance] : roster) {
      const fleet::PoolReport* report = report_of(instance, pool);
      if (report == nullptr) continue;
      ++all;
      if (drift_of(*report, orders, pool).state == FleetDrift::none) ++current;
      if (report->overrides != SettingsPatch{}) ++overridden;
    }
    table.add({pool, std::to_string(order.lasting.revision), fmt::format("{}/{}", current, all),
               std::to_string(overridden), shown_order(order)});
  }
  table.print_or("There are no settings under " + keys.pools());
}

json::Json fleet_json(const Roster& roster, const fleet::Orders& orders) {
  json::Json pools = json::Json::object();
  for (const auto& [name, order] : orders) {
    json::Json& pool = pools[name];
    pool["revision"] = order.lasting.revision;
    pool["settings"] = json::to_json(order.lasting.settings);
    if (!order.lasting.error.empty()) pool["error"] = order.lasting.error;
    if (order.canary) pool["canary"] = json::parse(fleet::to_document(*order.canary));
  }
  json::Json instances = json::Json::array();
  for (const auto& [name, registration] : roster) {
    json::Json& instance = instances.emplace_back(fleet::to_json(registration));
    for (const auto& [pool, report] : registration.pools) {
      instance["pools"][pool]["state"] = drift_of(report, orders, pool).state;
    }
  }
  return {{"pools", std::move(pools)}, {"instances", std::move(instances)}};
}

}  // namespace

Exit fleet_status(FleetStore& store, const Arguments& arguments) {
  const fleet::Orders orders = store.orders();
  const Roster roster = store.roster();
  if (arguments.has("--json")) {
    print_json(fleet_json(roster, orders));
  } else {
    // The summary comes last, where hundreds of instances do not scroll it away.
    print_fleet_instances(roster, orders);
    print();
    print_fleet_pools(roster, orders, store.keys());
  }
  return Exit::ok;
}

}  // namespace dynpool::cli
