#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "changes/ledger.hpp"
#include "dynpool/history.hpp"

namespace dynpool::changes {

/// Who makes a change, and on what terms.
struct Terms {
  std::string actor{};
  std::string reason{};
  std::optional<std::int64_t> if_version{};
  /// How long the change lasts. None: until it is changed again.
  std::optional<Duration> lifetime{};
  /// How long it is on trial.
  std::optional<Duration> guard{};
  bool persist = true;
  bool dry_run = false;
};

/// What a change made of a pool, or in a dry run would.
struct Outcome {
  Layers layers{};
  Standing standing{};
  std::vector<FieldChange> changes{};
  bool persisted = false;
};

/// All that is done to the operator layer. A change, a rollback, an expiry and a guard's verdict
/// each edit the pool's Overrides, and commit the layer that results. Thread-safe.
class Operations {
 public:
  using HistoryOf = std::function<History(const PoolHandle&)>;

  /// `ledger` and `clock` must outlive this.
  Operations(Ledger& ledger, const Clock& clock, HistoryOf history_of)
      : ledger_{&ledger}, clock_{&clock}, history_of_{std::move(history_of)} {}

  /// Both throw as Ledger::commit does, and then have changed nothing.
  Outcome change(const PoolHandle& pool, json::SettingEdits edits, const Terms& terms);
  Outcome rollback(const PoolHandle& pool, std::optional<std::int64_t> version, const Terms& terms);

  /// Ends the overrides whose time is up, and moves the guards on.
  void tick();

 private:
  Outcome apply(const Ledger::Turn& turn, const PoolHandle& pool, json::SettingEdits edits,
                const Terms& terms, Ledger::Revision revision);
  void expire(const Ledger::Turn& turn, const PoolHandle& pool);
  void advance_guard(const Ledger::Turn& turn, const PoolHandle& pool);
  Standing standing_of(const PoolHandle& pool) const;

  Ledger* ledger_;
  const Clock* clock_;
  HistoryOf history_of_;
};

}  // namespace dynpool::changes
