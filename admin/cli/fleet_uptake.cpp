#include "fleet_uptake.hpp"

#include <algorithm>

#include <spdlog/fmt/fmt.h>
#include <nlohmann/json.hpp>

#include "output.hpp"

namespace dynpool::cli {
namespace {

Uptake uptake_in(const Roster& roster, const std::string& pool, fleet::Revision revision,
                 fleet::Revision latest) {
  // A later change may have overtaken this one. A higher number alone proves nothing, as it may be
  // from before a restore.
  const auto counts = [&](fleet::Revision other) { return other == revision || other == latest; };
  Uptake uptake;
  for (const auto& [name, instance] : roster) {
    const fleet::PoolReport* report = report_of(instance, pool);
    if (report == nullptr) continue;
    const auto hides = [&](const SettingField& field) {
      return field.find(report->settings) && is_hidden(*report, field);
    };
    if (counts(report->revision) && !report->canary) {
      uptake.applied.push_back(name);
      if (std::ranges::any_of(setting_fields(), hides)) uptake.hidden.push_back(name);
    } else if (report->refusal && counts(report->refusal->revision)) {
      uptake.refused[name] = report->refusal->error;
    } else {
      uptake.pending.push_back(name);
    }
  }
  return uptake;
}

void print_instance_names(std::string_view label, const std::vector<std::string>& names) {
  constexpr std::ptrdiff_t most = 20;
  if (names.empty()) return;
  const auto end = names.begin() + std::min(std::ssize(names), most);
  print(fmt::format("{}: {}{}", label, fmt::join(names.begin(), end, ", "),
                    end == names.end() ? "" : fmt::format(" and {} more", names.end() - end)));
}

}  // namespace

bool is_hidden(const fleet::PoolReport& report, const SettingField& field) {
  return field.find(report.overrides) || std::ranges::count(report.tuned, field.name) > 0;
}

Uptake Uptake::await(FleetStore& store, const std::string& pool, fleet::Revision revision,
                     Duration patience) {
  Uptake uptake;
  store.await(patience, [&](const Roster& now) {
    uptake = uptake_in(now, pool, revision, store.read(pool).settings.revision);
    return uptake.pending.empty();
  });
  return uptake;
}

void Uptake::print() const {
  const std::size_t all = applied.size() + refused.size() + pending.size();
  if (all == 0)
    cli::print(
        "No registered instance has this pool. If the names are right, those that come will take "
        "it.");
  print_instance_names(fmt::format("In force on {} of {}", applied.size(), all), applied);
  print_instance_names("Hidden by an override or the tuner on", hidden);
  print_instance_names("No answer from", pending);
  std::map<std::string, std::vector<std::string>> by_cause;
  for (const auto& [name, cause] : refused) by_cause[cause].push_back(name);
  for (const auto& [cause, names] : by_cause) {
    print_instance_names(fmt::format("Refused by {} of {} ({})", names.size(), all, cause), names);
  }
  if (!refused.empty())
    cli::print("etcd still holds it. To undo it, use dynpoolctl fleet rollback.");
}

json::Json Uptake::to_json() const {
  return {{"applied", applied}, {"hidden", hidden}, {"refused", refused}, {"pending", pending}};
}

Exit Uptake::status() const {
  if (!refused.empty()) return Exit::refused;
  return pending.empty() ? Exit::ok : Exit::unreachable;
}

}  // namespace dynpool::cli
