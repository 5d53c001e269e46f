// fleet set and fleet rollback.

#include <algorithm>

#include <spdlog/fmt/fmt.h>
#include <nlohmann/json.hpp>

#include "assignments.hpp"
#include "config/config.hpp"
#include "dynpool/layers.hpp"
#include "dynpool/registry.hpp"
#include "fleet.hpp"
#include "fleet_canary.hpp"
#include "fleet_uptake.hpp"
#include "output.hpp"

namespace dynpool::cli {
namespace {

Duration fleet_patience(const Arguments& arguments) {
  // Longer than the default lease, so that an instance that has just died is not waited for in
  // vain.
  return arguments.duration("--wait").value_or(std::chrono::seconds{20});
}

std::string named_fleet_pool(const Arguments& arguments) {
  std::string pool = *arguments.text("POOL");
  if (!is_valid_pool_name(pool)) {
    throw Failure{Exit::usage, json::quote(pool) + " is not the name of a pool"};
  }
  return pool;
}

std::string last_changed_fleet_pool(FleetStore& store) {
  const fleet::Orders orders = store.orders();
  if (orders.empty()) {
    throw Failure{Exit::not_found, "there are no settings under " + store.keys().pools()};
  }
  return std::ranges::max_element(
             orders, {},
             [](const auto& entry) {
               const fleet::Order& order = entry.second;
               return (order.canary ? order.canary->proposal : order.lasting).revision;
             })
      ->first;
}

/// What a command has done to a pool's key.
struct FleetChange {
  std::string pool;
  /// Completes "pool orders ...".
  std::string_view outcome;
  /// What the key holds now.
  fleet::Proposal now;
  std::optional<CanaryResult> canary{};
};

void print_canary_verdicts(const CanaryResult& canary) {
  Table table{{{"INSTANCE"}, {"VERDICT"}, {""}}};
  for (const auto& [name, verdict] : canary.verdicts) {
    const bool open = verdict.state == fleet::CanaryReport::running;
    table.add({name, open ? "none yet" : verdict.state, verdict.explanation});
  }
  table.print();
  print();
}

/// Tells of the change at once, and then of who has taken it up.
Exit report_fleet_change(FleetStore& store, const FleetChange& change, const Arguments& arguments) {
  const bool as_json = arguments.has("--json");
  if (!as_json) {
    if (change.canary) print_canary_verdicts(*change.canary);
    print(fmt::format("Pool {} is {}, at revision {}: {}", change.pool, change.outcome,
                      change.now.revision, shown_settings(change.now.settings)));
    flush_output();
  }
  const Uptake uptake =
      Uptake::await(store, change.pool, change.now.revision, fleet_patience(arguments));
  if (as_json) {
    json::Json result{{"pool", change.pool},
                      {"outcome", change.outcome},
                      {"revision", change.now.revision},
                      {"settings", json::to_json(change.now.settings)}};
    for (const auto& [name, verdict] : change.canary.value_or(CanaryResult{}).verdicts) {
      result["canary"][name] = {{"state", verdict.state}, {"explanation", verdict.explanation}};
    }
    result.update(uptake.to_json());
    print_json(result);
  } else {
    uptake.print();
  }
  return change.canary && !change.canary->revision ? Exit::reverted : uptake.status();
}

/// Nothing if another writer came first.
std::optional<FleetChange> try_fleet_set(FleetStore& store, const json::SettingEdits& edits,
                                         const Arguments& arguments) {
  const std::optional<CanaryTerms> terms = CanaryTerms::read(arguments);
  const Duration patience = fleet_patience(arguments);
  const PoolKeys seen = store.read(named_fleet_pool(arguments));
  const fleet::Proposal current = fleet::read_proposal(seen.settings);
  if (!current.error.empty()) {
    throw Failure{Exit::refused,
                  fmt::format("{} is unreadable ({}); mend it with fleet rollback or etcdctl put",
                              store.keys().pool(seen.pool), current.error)};
  }
  const SettingsPatch settings = json::with_edits(current.settings, edits);
  // Catches what every instance would refuse. Limits and lower layers are theirs to check.
  initial_layers(settings, config::no_limits, /*has_rejection_handler=*/true);
  // To write the same again would leave a rollback nothing to undo.
  if (settings == current.settings) {
    if (!terms) store.erase_canary(seen);
    return FleetChange{seen.pool, "unchanged", current};
  }
  if (terms) {
    const CanaryResult result = run_canary(store, seen, settings, *terms, patience);
    if (!result.revision) return FleetChange{seen.pool, "rolled back", current, result};
    return FleetChange{seen.pool, "changed", {*result.revision, settings}, result};
  }
  const auto revision = store.replace(seen, fleet::to_document(settings));
  if (!revision) return std::nullopt;
  return FleetChange{seen.pool, "changed", {*revision, settings}};
}

FleetChange roll_fleet_back(FleetStore& store, const PoolKeys& seen) {
  if (seen.has_canary()) {
    store.erase_canary(seen);
    return {seen.pool, "rolled back", fleet::read_proposal(seen.settings)};
  }
  const std::string document = store.previous(seen);
  const fleet::Proposal earlier = fleet::read_proposal({document, seen.settings.revision});
  if (!earlier.error.empty()) {
    throw Failure{Exit::refused, "what the key held before is unreadable: " + earlier.error};
  }
  const auto revision = store.replace(seen, document);
  if (!revision) throw Failure{Exit::stale, "another change came first, so nothing was undone"};
  return {seen.pool, "rolled back", {*revision, earlier.settings}};
}

}  // namespace

Exit fleet_set(FleetStore& store, const Arguments& arguments) {
  // A lost race is run again on top of the winner's settings, so that neither change is lost.
  constexpr int most_tries = 10;
  const json::SettingEdits edits = read_assignments(arguments.all(assignments_parameter.name));
  for (int tries = 0; tries < most_tries; ++tries) {
    if (const auto change = try_fleet_set(store, edits, arguments)) {
      return report_fleet_change(store, *change, arguments);
    }
  }
  throw Failure{Exit::stale, "others keep changing this pool, so nothing was written"};
}

Exit fleet_rollback(FleetStore& store, const Arguments& arguments) {
  fleet_patience(arguments);  // Bad usage must show before anything is written.
  const std::string pool =
      arguments.has("POOL") ? named_fleet_pool(arguments) : last_changed_fleet_pool(store);
  return report_fleet_change(store, roll_fleet_back(store, store.read(pool)), arguments);
}

}  // namespace dynpool::cli
