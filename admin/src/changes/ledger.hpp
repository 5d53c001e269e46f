#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "changes/pool_record.hpp"
#include "changes/state_file.hpp"
#include "dynpool/clock.hpp"
#include "dynpool/pool.hpp"
#include "notify/notifier.hpp"

namespace dynpool::changes {

/// The pool is still being made, or is gone.
class PoolGone : public std::runtime_error {
 public:
  PoolGone() : std::runtime_error{"the pool does not exist at the moment"} {}
};

/// Keeps each pool's record: it hears of every change from any source, announces it, and keeps the
/// state file in step. Thread-safe.
///
/// There are two locks. Writers of the operator layer take turns, and a turn may wait for the
/// disk. The registry's events come on the application's threads, so they take only the
/// inner lock, which is never held across a write to a pool or to the disk.
class Ledger {
 public:
  /// Reads the records from `state`. All three must outlive the ledger.
  Ledger(StateFile& state, notify::Notifier& notifier, const Clock& clock);

  /// For a pool that has just appeared: lets `write_lower_layers` configure it, and then gives it
  /// the overrides, history and version that its name had before.
  void adopt(const PoolHandle& pool, const std::function<void()>& write_lower_layers);
  void record(const PoolHandle& pool, const SettingsChange& change);
  void release(const PoolHandle& pool);

  struct Status {
    /// Tells this pool from all others of its name, in any process.
    std::string incarnation;
    Standing standing;
  };

  /// Nothing for a pool that is still being made, or is gone.
  std::optional<Status> status(const PoolHandle& pool) const;
  Journal journal(std::string_view pool) const;
  /// The pools with a running guard, or an override whose time is up.
  std::vector<PoolHandle> due(TimePoint now) const;

  using Turn = std::unique_lock<std::mutex>;
  Turn take_turn() { return Turn{turn_mutex_}; }

  /// A write to the operator layer, and the standing that goes with it.
  struct Revision {
    Standing standing{};
    LayerWrite write{};
    std::string note{};
    /// Put it on disk before it takes effect, rather than at the next save.
    bool store_first = false;
  };

  /// Makes a revision, wholly or not at all. Throws as with_write does, NotStored or PoolGone.
  Layers commit(const Turn& turn, const PoolHandle& pool, const Revision& revision);
  /// Notes how far a running guard has got.
  void update_guard(const Turn& turn, const PoolHandle& pool, Guard guard);

  /// Writes the records that have changed since the last time.
  void save();

  bool persistent() const { return state_->enabled(); }

 private:
  struct Account {
    PoolRecord record{};
    /// None while no pool has this name.
    std::optional<PoolHandle> pool{};
    std::string incarnation{};
    enum class Phase : std::uint8_t { first_start, restart, running } phase = Phase::first_start;
    /// The record of the commit that is under way.
    std::optional<ChangeRecord> expected{};
    bool unsaved = false;
  };

  /// Call it under `mutex_`. Null unless `pool` is the one that has the name now.
  std::shared_ptr<Account> account_of(const PoolHandle& pool) const;
  void resume(const PoolHandle& pool, Account& account);
  void forget_absent();

  StateFile* state_;
  notify::Notifier* notifier_;
  const Clock* clock_;

  std::mutex turn_mutex_;
  mutable std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Account>, std::less<>> accounts_;
};

}  // namespace dynpool::changes
