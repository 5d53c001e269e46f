#include "fleet/fleet_layer.hpp"

#include <utility>

#include "changes/announce.hpp"
#include "dynpool/layers.hpp"
#include "support/log.hpp"

namespace dynpool::fleet {
namespace {

constexpr const char* fleet_actor = "etcd";

}  // namespace

FleetLayer::FleetLayer(PoolHandle pool, const Proposal& accepted) : pool_{std::move(pool)} {
  // These once held together, whatever lies beneath them now. With none, the write takes away what
  // an earlier controller has left.
  const std::string reason = accepted.revision == 0
                                 ? "no revision is known"
                                 : fmt::format("revision {}, as last known", accepted.revision);
  if (try_write(accepted, reason, /*allow_conflicts=*/true).empty()) accepted_ = accepted;
}

void FleetLayer::offer(const Proposal& proposal) {
  if (proposal == accepted_) {
    refused_.reset();
    return;
  }
  // Taking the key away must always work, even if the layers beneath conflict among themselves.
  const bool removed = proposal.revision == 0;
  Proposal outcome = proposal;
  outcome.error = try_write(
      proposal, removed ? "the key is gone" : fmt::format("revision {}", proposal.revision),
      /*allow_conflicts=*/removed);
  if (outcome.error.empty()) {
    accepted_ = proposal;
    refused_.reset();
  } else if (std::exchange(refused_, outcome) != outcome) {
    support::log_error("pool {}: the fleet's revision {} is refused, and nothing changes: {}",
                       pool_.name(), proposal.revision, outcome.error);
  }
}

void FleetLayer::follow(const Order& order, const CanaryReport& tried,
                        const HistoryOf& history_of) {
  followed_version_ = pool_.layers().version;
  const bool over = canary_ && (!order.canary || order.canary->proposal != canary_->proposal);
  const bool undo = over && canary_->in_force;
  if (over) canary_.reset();
  // This comes first, so that a canary that has become the rule stays without a gap.
  if (!canary_in_force()) offer(order.lasting);
  if (undo) return_to_accepted(fleet_actor, "the canary was withdrawn");

  if (order.canary && !canary_) {
    const bool is_new = tried.revision != order.canary->proposal.revision;
    is_new ? begin_canary(*order.canary, history_of) : sit_out(*order.canary, tried);
  }
  if (canary_in_force()) advance_canary();
}

bool FleetLayer::restless() const {
  // A change to another layer may be a new override, or may make room for what was refused.
  return canary_in_force() || pool_.layers().version != followed_version_;
}

PoolReport FleetLayer::report() const {
  const Layers layers = pool_.layers();
  PoolReport report{.revision = accepted_.revision,
                    .settings = accepted_.settings,
                    .overrides = layers[Layer::api]};
  if (refused_) report.refusal = {.revision = refused_->revision, .error = refused_->error};
  if (canary_) report.canary = canary_->report;
  for (const SettingField& field : setting_fields()) {
    if (field.find(layers[Layer::tuner])) report.tuned.push_back(field.name);
  }
  return report;
}

std::string FleetLayer::try_write(const Proposal& proposal, const std::string& reason,
                                  bool allow_conflicts) try {
  if (!proposal.error.empty()) return proposal.error;
  pool_.write_layer({.layer = Layer::fleet,
                     .patch = proposal.settings,
                     .actor = fleet_actor,
                     .reason = reason,
                     .allow_conflicts = allow_conflicts});
  return {};
} catch (const InvalidSettings& error) {
  return error.what();
}

void FleetLayer::begin_canary(const Canary& canary, const HistoryOf& history_of) {
  const Revision revision = canary.proposal.revision;
  const Stats before = pool_.stats();
  canary_ = {.proposal = canary.proposal,
             .report = {.revision = revision},
             .expiry = after(Sample::of(before).time, canary.lifetime)};
  History history = history_of(pool_);
  const std::string error =
      try_write(canary.proposal,
                fmt::format("canary {}, guarded for {}", revision, format_duration(canary.guard)),
                /*allow_conflicts=*/false);
  if (error.empty()) {
    canary_->guard = changes::begin_guard(std::move(history), before, pool_.layers(), canary.guard);
    canary_->in_force = true;
  } else {
    canary_->report = {revision, CanaryReport::refused, error};
    support::log_error("pool {}: the fleet's canary {} is refused: {}", pool_.name(), revision,
                       error);
  }
}

void FleetLayer::sit_out(const Canary& canary, CanaryReport tried) {
  if (tried.state == CanaryReport::running) {
    tried.state = CanaryReport::expired;
    tried.explanation = "The pool was made again before the verdict.";
  }
  canary_ = {.proposal = canary.proposal, .report = std::move(tried)};
}

void FleetLayer::advance_canary() {
  Experiment& canary = *canary_;
  const Stats stats = pool_.stats();
  const auto verdict = canary.guard ? changes::advance(*canary.guard, stats) : std::nullopt;
  if (verdict) {
    canary.guard->verdict = verdict;
    changes::log_verdict(pool_, *std::exchange(canary.guard, std::nullopt));
    canary.report.state = to_string(verdict->outcome);
    canary.report.explanation = verdict->explanation;
    if (verdict->outcome != Verdict::Outcome::reverted) return;
    return_to_accepted(changes::guard_actor, verdict->explanation);
  } else if (Sample::of(stats).time >= canary.expiry) {
    canary.report.state = CanaryReport::expired;
    canary.report.explanation = "Nobody ended the canary in time.";
    return_to_accepted("expiry", canary.report.explanation);
  }
}

void FleetLayer::return_to_accepted(const char* actor, const std::string& reason) {
  if (canary_) canary_->in_force = false;
  pool_.write_layer({.layer = Layer::fleet,
                     .patch = accepted_.settings,
                     .actor = actor,
                     .reason = reason,
                     .allow_conflicts = true});
}

}  // namespace dynpool::fleet
