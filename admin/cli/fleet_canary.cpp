#include "fleet_canary.hpp"

#include <algorithm>
#include <charconv>
#include <random>

#include <spdlog/fmt/fmt.h>

#include "control/ticker.hpp"
#include "dynpool/guard.hpp"
#include "fleet_uptake.hpp"
#include "output.hpp"

namespace dynpool::cli {
namespace {

using fleet::CanaryReport;
using CanaryVerdicts = std::map<std::string, CanaryReport>;

constexpr std::chrono::seconds canary_lease{5};
constexpr const char* canary_lost = "lost";

/// Whether a higher layer would keep some of the change from taking effect.
bool hides_change(const fleet::PoolReport& report, const SettingsPatch& settings) {
  return std::ranges::any_of(setting_fields(), [&](const SettingField& field) {
    return field.find(settings) != field.find(report.settings) && is_hidden(report, field);
  });
}

/// At random, because names that sort together tend to run together.
Roster choose_canaries(const Roster& roster, const std::string& pool, const SettingsPatch& settings,
                       const CanaryTerms& terms) {
  std::int64_t all = 0;
  Roster fit;
  for (const auto& [name, instance] : roster) {
    const fleet::PoolReport* report = report_of(instance, pool);
    if (report != nullptr) ++all;
    if (report != nullptr && !hides_change(*report, settings)) fit.emplace(name, instance);
  }
  if (fit.empty()) {
    throw Failure{Exit::not_found,
                  all == 0 ? "no instance has the pool " + pool + ", so none can try the change"
                           : "an override or the tuner hides the change on every instance, so "
                             "none can try it"};
  }
  Roster chosen;
  std::ranges::sample(fit, std::inserter(chosen, chosen.end()),
                      terms.is_percent ? (all * terms.size + 99) / 100 : terms.size,
                      std::random_device{});
  return chosen;
}

CanaryVerdicts canary_verdicts(const Roster& chosen, const Roster& now, const PoolKeys& seen) {
  CanaryVerdicts verdicts;
  for (const auto& [name, before] : chosen) {
    const auto found = now.find(name);
    const bool same = found != now.end() && found->second.started == before.started;
    const fleet::PoolReport* report = same ? report_of(found->second, seen.pool) : nullptr;
    CanaryReport& verdict = verdicts[name];
    if (report == nullptr) {
      // The change may be what brought it down.
      verdict = {.state = canary_lost, .explanation = "It stopped, restarted or was cut off."};
    } else if (report->canary && report->canary->revision == seen.canary.revision) {
      verdict = *report->canary;
    }
  }
  return verdicts;
}

/// As with a local change, what cannot be shown to harm stays.
bool canary_passed(const CanaryVerdicts::value_type& verdict) {
  return verdict.second.state == to_string(Verdict::Outcome::kept) ||
         verdict.second.state == to_string(Verdict::Outcome::inconclusive);
}

bool canary_failed(const CanaryVerdicts::value_type& verdict) {
  return verdict.second.state != CanaryReport::running && !canary_passed(verdict);
}

Failure canary_overtaken() {
  return {
      Exit::stale,
      "another change, or the loss of its lease, has ended the canary; its settings did not go on"};
}

}  // namespace

std::optional<CanaryTerms> CanaryTerms::read(const Arguments& arguments) {
  if (!arguments.has("--canary") && !arguments.has("--guard")) return std::nullopt;
  CanaryTerms terms{.guard = arguments.duration("--guard").value_or(std::chrono::seconds{30})};
  if (terms.guard < Trial::shortest || terms.guard > Trial::longest) {
    throw Failure{Exit::usage,
                  fmt::format("--guard takes from {} to {}", format_duration(Trial::shortest),
                              format_duration(Trial::longest))};
  }
  std::string part = arguments.text("--canary").value_or("100%");
  terms.is_percent = part.ends_with('%');
  if (terms.is_percent) part.pop_back();
  const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), terms.size);
  if (error != std::errc{} || end != part.data() + part.size() || terms.size < 1 ||
      (terms.is_percent && terms.size > 100)) {
    throw Failure{Exit::usage, "--canary takes a share from 1% to 100%, or a number of instances"};
  }
  return terms;
}

CanaryResult run_canary(FleetStore& store, PoolKeys seen, const SettingsPatch& settings,
                        const CanaryTerms& terms, Duration patience) {
  if (seen.has_canary()) {
    throw Failure{Exit::stale, "a canary is under way; wait, or end it with fleet rollback"};
  }
  const Roster chosen = choose_canaries(store.roster(), seen.pool, settings, terms);
  const Duration longest = terms.guard + std::min<Duration>(patience, Trial::longest);
  fleet::Canary canary{
      .proposal = {.settings = settings}, .guard = terms.guard, .lifetime = longest + canary_lease};
  for (const auto& [name, instance] : chosen) canary.instances.insert(name);

  const fleet::LeaseId lease = store.etcd().grant(canary_lease);
  const support::ServiceThread renewer = control::start_ticker(
      "dynpool-lease", Duration{canary_lease} / 5, [&] { store.etcd().renew(lease); });
  const auto revision = store.put_canary(seen, canary, lease);
  if (!revision) throw canary_overtaken();
  seen.canary.revision = *revision;
  remark(fmt::format("Trying it for {} on {}", format_duration(terms.guard),
                     fmt::join(canary.instances, ", ")));

  CanaryResult result;
  store.await(longest, [&](const Roster& now) {
    const PoolKeys keys = store.read(seen.pool);
    if (keys.canary.revision != *revision || !keys.has_canary()) throw canary_overtaken();
    result.verdicts = canary_verdicts(chosen, now, seen);
    return std::ranges::all_of(result.verdicts, canary_passed) ||
           std::ranges::any_of(result.verdicts, canary_failed);
  });
  if (std::ranges::all_of(result.verdicts, canary_passed)) {
    result.revision = store.replace(seen, fleet::to_document(settings));
    if (!result.revision) throw canary_overtaken();
  } else {
    store.erase_canary(seen);
  }
  return result;
}

}  // namespace dynpool::cli
