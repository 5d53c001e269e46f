#include "changes/ledger.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <random>

#include "changes/announce.hpp"
#include "support/log.hpp"

namespace dynpool::changes {
namespace {

constexpr std::string_view pool_sections = "pool/";

std::string section_of(std::string_view pool) { return fmt::format("{}{}", pool_sections, pool); }

std::string new_incarnation() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}", random(), random());
}

ChangeRecord entry_for(const LayerWrite& write) {
  return {.time = std::chrono::system_clock::now(),
          .origin = write.layer,
          .actor = write.actor.empty() ? std::string{to_string(write.layer)} : write.actor,
          .reason = write.reason};
}

/// Drops what this build of the program no longer allows, as when its limits are lower.
void drop_forbidden(Overrides& overrides, const PoolHandle& pool, const Layers& layers) {
  for (const Edit& edit : std::vector{overrides.edits()}) {
    for (const auto& [field, value] : edit.values) {
      try {
        const SettingsPatch alone = json::with_edits({}, {{field, value}});
        with_write(layers, {.patch = alone, .allow_conflicts = true});
      } catch (const InvalidSettings& error) {
        support::log_error("pool {}: a stored override is dropped: {}", pool.name(), error.what());
        overrides.forget(*field);
      }
    }
  }
}

}  // namespace

Ledger::Ledger(StateFile& state, notify::Notifier& notifier, const Clock& clock)
    : state_{&state}, notifier_{&notifier}, clock_{&clock} {
  state.restore(pool_sections, [&](const std::string& name, const json::Node& section) {
    Account account{.record = from_stored(section, {.time = clock.now()})};
    if (account.record.journal.entries().empty()) section.fail("has no history");
    accounts_[name] = std::make_shared<Account>(std::move(account));
  });
}

void Ledger::adopt(const PoolHandle& pool, const std::function<void()>& write_lower_layers) {
  const Layers layers = pool.layers();
  auto account = std::make_shared<Account>(Account{.pool = pool, .incarnation = new_incarnation()});
  {
    const std::scoped_lock lock{mutex_};
    auto& slot = accounts_[pool.name()];
    if (slot && persistent()) {
      account->record = slot->record;
      account->unsaved = slot->unsaved;
      account->phase = Account::Phase::restart;
    } else {
      ChangeRecord first = entry_for({.layer = Layer::code});
      first.note = "the pool was made";
      account->record.journal.add(std::move(first), layers);
      account->record.standing.overrides = Overrides{layers[Layer::api]};
      account->unsaved = true;
    }
    slot = account;
  }
  write_lower_layers();
  if (account->phase == Account::Phase::restart) resume(pool, *account);
  const std::scoped_lock lock{mutex_};
  account->phase = Account::Phase::running;
}

void Ledger::resume(const PoolHandle& pool, Account& account) {
  std::unique_lock lock{mutex_};
  Standing standing = account.record.standing;
  const Journal::Entry last = account.record.journal.entries().back();
  lock.unlock();

  const Layers layers = pool.layers();
  standing.overrides.expire(clock_->now());
  drop_forbidden(standing.overrides, pool, layers);
  LayerWrite write{
      .patch = standing.overrides.layer(), .actor = "restart", .allow_conflicts = true};
  const Layers next = with_write(layers, write);
  // A restart that ends where the last process did leaves no entry, so that a crash loop cannot
  // flush the history, nor come between a change and its rollback.
  const bool seamless = last.matches(next) && next.version <= last.record.version;
  write.min_version = last.record.version + (seamless ? 0 : 1);
  const Layers resumed = pool.write_layer(write);

  if (standing.guarded() && standing.overrides.on_trial() != nullptr) {
    restart(*standing.guard, pool.stats());
  } else {
    standing.guard.reset();
  }
  ChangeRecord entry = entry_for(write);
  entry.version = resumed.version;
  entry.note = "the pool was made again";
  entry.changes = difference(last.settings, resumed.effective);
  if (last.overrides == write.patch) {
    entry.origin = entry.changes.empty() ? Layer::code : resumed.origin(*entry.changes[0].field);
  }
  if (!seamless) support::log_info("{}", describe(pool.name(), entry));
  if (write.patch != SettingsPatch{}) {
    support::log_info("pool {}: overrides restored: {}", pool.name(),
                      json::dump(json::to_json(write.patch)));
  }

  lock.lock();
  account.record.standing = std::move(standing);
  if (!seamless) account.record.journal.add(std::move(entry), resumed);
  account.unsaved |= !seamless;
}

void Ledger::record(const PoolHandle& pool, const SettingsChange& change) {
  std::unique_lock lock{mutex_};
  const auto account = account_of(pool);
  if (!account || account->phase == Account::Phase::restart) return;

  const bool committed = change.write.layer == Layer::api && account->expected;
  ChangeRecord entry = committed ? *account->expected : entry_for(change.write);
  entry.version = change.after.version;
  entry.changes = difference(change.before.effective, change.after.effective);
  account->record.journal.add(entry, change.after);
  if (!committed) {
    account->unsaved = true;
    // The application may write the operator layer itself.
    if (entry.origin == Layer::api) {
      account->record.standing = {.overrides = Overrides{change.after[Layer::api]}};
    }
  }
  const bool news = account->phase == Account::Phase::running && entry.origin != Layer::tuner;
  lock.unlock();

  support::log_info("{}", describe(pool.name(), entry));
  if (news) notifier_->notify(change_notice(pool.name(), entry));
}

void Ledger::release(const PoolHandle& pool) {
  const std::scoped_lock lock{mutex_};
  const auto account = account_of(pool);
  if (!account) return;
  account->pool.reset();
  if (!persistent()) accounts_.erase(pool.name());
}

std::optional<Ledger::Status> Ledger::status(const PoolHandle& pool) const {
  const std::scoped_lock lock{mutex_};
  const auto account = account_of(pool);
  if (!account || account->phase != Account::Phase::running) return std::nullopt;
  return Status{account->incarnation, account->record.standing};
}

Journal Ledger::journal(std::string_view pool) const {
  const std::scoped_lock lock{mutex_};
  const auto found = accounts_.find(pool);
  return found == accounts_.end() ? Journal{} : found->second->record.journal;
}

std::vector<PoolHandle> Ledger::due(TimePoint now) const {
  std::vector<PoolHandle> pools;
  const std::scoped_lock lock{mutex_};
  for (const auto& [name, account] : accounts_) {
    const Standing& standing = account->record.standing;
    if (account->pool && (standing.guarded() || standing.overrides.next_expiry() <= now)) {
      pools.push_back(*account->pool);
    }
  }
  return pools;
}

Layers Ledger::commit(const Turn& /*turn*/, const PoolHandle& pool, const Revision& revision) {
  std::unique_lock lock{mutex_};
  const auto account = account_of(pool);
  if (!account) throw PoolGone{};
  ChangeRecord entry = entry_for(revision.write);
  entry.note = revision.note;
  account->expected = entry;
  PoolRecord ahead = revision.store_first ? account->record : PoolRecord{};
  lock.unlock();

  bool stored = false;
  try {
    const Layers before = pool.layers();
    const Layers planned = with_write(before, revision.write);
    if (revision.store_first) {
      entry.changes = difference(before.effective, planned.effective);
      if (planned.version != before.version) ahead.journal.add(std::move(entry), planned);
      ahead.standing = revision.standing;
      state_->store(section_of(pool.name()), to_stored(ahead));
      stored = true;
    }
    const Layers after = pool.write_layer(revision.write);
    // Observers do not hear of a write that only raises the version, as new terms do.
    if (after.version != before.version && after.patches == before.patches) {
      record(pool, {revision.write, before, after});
    }
    lock.lock();
    account->expected.reset();
    account->record.standing = revision.standing;
    account->unsaved |= !stored || after.version != planned.version;
    return after;
  } catch (...) {
    lock.lock();
    account->expected.reset();
    // Another layer moved meanwhile, and now the disk holds a change that was refused.
    if (stored) state_->stage(section_of(pool.name()), to_stored(account->record));
    lock.unlock();
    if (stored) state_->flush();
    throw;
  }
}

void Ledger::update_guard(const Turn& /*turn*/, const PoolHandle& pool, Guard guard) {
  const std::scoped_lock lock{mutex_};
  if (const auto account = account_of(pool)) account->record.standing.guard = std::move(guard);
}

void Ledger::save() {
  if (!persistent()) return;
  {
    // Without the turn, an old copy could be staged over a commit that has been acknowledged.
    const Turn turn = take_turn();
    std::vector<std::pair<std::string, PoolRecord>> unsaved;
    std::unique_lock lock{mutex_};
    forget_absent();
    for (const auto& [name, account] : accounts_) {
      if (std::exchange(account->unsaved, false)) unsaved.emplace_back(name, account->record);
    }
    lock.unlock();
    for (const auto& [name, record] : unsaved) state_->stage(section_of(name), to_stored(record));
  }
  state_->flush();
}

std::shared_ptr<Ledger::Account> Ledger::account_of(const PoolHandle& pool) const {
  const auto found = accounts_.find(pool.name());
  return found != accounts_.end() && found->second->pool == pool ? found->second : nullptr;
}

void Ledger::forget_absent() {
  // Bounds a program that makes up names. Those that nobody has overridden go first, oldest first.
  constexpr std::size_t most_absent = 1000;
  std::vector<std::tuple<bool, std::chrono::system_clock::time_point, std::string>> absent;
  for (const auto& [name, account] : accounts_) {
    if (account->pool) continue;
    const PoolRecord& record = account->record;
    absent.emplace_back(!record.standing.overrides.edits().empty(),
                        record.journal.entries().back().record.time, name);
  }
  if (absent.size() <= most_absent) return;
  std::ranges::sort(absent);
  absent.resize(absent.size() - most_absent);
  for (const auto& [overridden, changed, name] : absent) {
    accounts_.erase(name);
    state_->stage(section_of(name), nullptr);
  }
}

}  // namespace dynpool::changes
