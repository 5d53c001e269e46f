#include "changes/operations.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "changes/announce.hpp"

namespace dynpool::changes {
namespace {

bool overlaps(const Edit* tried, const json::SettingEdits& edits) {
  return tried != nullptr && std::ranges::any_of(edits, [&](const auto& entry) {
           return tried->values.contains(entry.first);
         });
}

/// Whether this is the change on trial once more, as after a timeout or a double click. A new trial
/// would compare the change with itself, and so keep it however bad it is.
bool is_resent(const Standing& standing, const json::SettingEdits& edits, const Terms& terms) {
  const Edit* tried = standing.overrides.on_trial();
  return standing.guarded() && tried != nullptr && tried->values == edits &&
         terms.guard == standing.guard->trial.length();
}

void extend_note(std::string& note, std::string_view more) {
  note += fmt::format("{}{}", note.empty() ? "" : ", ", more);
}

/// A revision that nobody is there to correct, so that it must not be refused.
Ledger::Revision unattended(Standing standing, std::string actor, std::string reason) {
  const SettingsPatch layer = standing.overrides.layer();
  return {.standing = std::move(standing),
          .write = {.patch = layer,
                    .actor = std::move(actor),
                    .reason = std::move(reason),
                    .allow_conflicts = true}};
}

}  // namespace

Outcome Operations::change(const PoolHandle& pool, json::SettingEdits edits, const Terms& terms) {
  return apply(ledger_->take_turn(), pool, std::move(edits), terms, {});
}

Outcome Operations::rollback(const PoolHandle& pool, std::optional<std::int64_t> version,
                             const Terms& terms) {
  const Ledger::Turn turn = ledger_->take_turn();
  const Layers layers = pool.layers();
  const Journal journal = ledger_->journal(pool.name());
  const Journal::Entry& target = journal.rollback_target(version, layers);
  // The target's settings once held together, whatever lies beneath them now.
  return apply(turn, pool, edits_to_restore(target, layers), terms,
               {.write = {.allow_conflicts = true},
                .note = fmt::format("rollback to version {}", target.record.version)});
}

Outcome Operations::apply(const Ledger::Turn& turn, const PoolHandle& pool,
                          json::SettingEdits edits, const Terms& terms, Ledger::Revision revision) {
  const Layers before = pool.layers();
  Standing& standing = revision.standing = standing_of(pool);
  const Overrides earlier = standing.overrides;

  std::optional<Guard> cut_short;
  const bool resent = is_resent(standing, edits, terms);
  if (resent) {
    standing.overrides.end_trial(/*keep=*/false);
  } else if (standing.guarded() && (terms.guard || overlaps(earlier.on_trial(), edits))) {
    standing.conclude(overtaken());
    cut_short = standing.guard;
  }
  Edit edit{.values = std::move(edits),
            .on_trial = terms.guard.has_value(),
            .durable = terms.persist || !ledger_->persistent()};
  if (terms.lifetime) {
    edit.expiry = Expiry{after(clock_->now(), *terms.lifetime),
                         std::chrono::system_clock::now() + *terms.lifetime};
    extend_note(revision.note, "for " + format_duration(*terms.lifetime));
  }
  if (terms.guard) extend_note(revision.note, "guarded for " + format_duration(*terms.guard));
  if (!edit.durable) extend_note(revision.note, "not persisted");
  standing.overrides.push(std::move(edit));

  revision.store_first = terms.persist && ledger_->persistent();
  LayerWrite& write = revision.write;
  write.patch = standing.overrides.layer();
  write.actor = terms.actor;
  write.reason = terms.reason;
  write.if_version = terms.if_version;
  // New terms for the same values are a change too, which If-Match and the history must see.
  if (!standing.overrides.same_as(earlier)) write.min_version = before.version + 1;
  Outcome outcome{.layers = with_write(before, write)};

  if (resent) {
    if (write.min_version > 0) standing.guard->version = outcome.layers.version;
  } else if (terms.guard && standing.overrides.on_trial() != nullptr) {
    standing.guard = begin_guard(history_of_(pool), pool.stats(), outcome.layers, *terms.guard);
  }
  if (terms.dry_run) {
    outcome.layers.version = before.version;
  } else {
    outcome.layers = ledger_->commit(turn, pool, revision);
    outcome.persisted = revision.store_first;
    if (cut_short) log_verdict(pool, *cut_short);
  }
  outcome.changes = difference(before.effective, outcome.layers.effective);
  outcome.standing = std::move(standing);
  return outcome;
}

void Operations::tick() {
  for (const PoolHandle& pool : ledger_->due(clock_->now())) {
    try {
      const Ledger::Turn turn = ledger_->take_turn();
      expire(turn, pool);
      advance_guard(turn, pool);
    } catch (const PoolGone&) {
      // Its overrides wait in the ledger for the next pool of that name.
    }
  }
}

void Operations::expire(const Ledger::Turn& turn, const PoolHandle& pool) {
  Standing standing = standing_of(pool);
  if (!standing.overrides.expire(clock_->now())) return;
  ledger_->commit(turn, pool,
                  unattended(std::move(standing), "expiry", "a temporary change ended"));
}

void Operations::advance_guard(const Ledger::Turn& turn, const PoolHandle& pool) {
  Standing standing = standing_of(pool);
  if (!standing.guarded()) return;
  Guard& guard = *standing.guard;
  const bool in_force = standing.overrides.on_trial() != nullptr;
  const std::optional<Verdict> verdict = in_force ? advance(guard, pool.stats()) : overtaken();
  if (!verdict) {
    ledger_->update_guard(turn, pool, std::move(guard));
    return;
  }
  standing.conclude(*verdict);
  log_verdict(pool, guard);
  Ledger::Revision revision = unattended(standing, guard_actor, verdict->explanation);
  revision.note = fmt::format("reverts version {}", guard.version);
  ledger_->commit(turn, pool, revision);
}

Standing Operations::standing_of(const PoolHandle& pool) const {
  auto status = ledger_->status(pool);
  if (!status) throw PoolGone{};
  return std::move(status->standing);
}

}  // namespace dynpool::changes
