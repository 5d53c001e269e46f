#include "engine/engine.hpp"

namespace dynpool::detail {

Layers Engine::layers() {
  const Lock lock = lock_unless_inherited();
  return layers_;
}

Settings Engine::settings() {
  const Lock lock = lock_unless_inherited();
  return settings_;
}

Layers Engine::write(const LayerWrite& write) {
  if (inherited())
    throw std::logic_error{"dynpool: a forked child cannot change its parent's pool"};
  auto one_at_a_time = membership_.lock();
  const Layers before = layers();
  const Layers after = with_write(before, write);
  if (after.version == before.version) return after;

  Lock lock{mutex_};
  const std::int64_t wanted = apply(after);
  lock.unlock();
  if (after.patches != before.patches) membership_.announce({write, before, after});
  one_at_a_time.unlock();

  lock.lock();
  while (state_ <= PoolState::draining && load().ready > 0 &&
         threads_ + starting_ < std::min(wanted, settings_.max_pool_size) &&
         start_worker(lock, nullptr)) {
  }
  return after;
}

std::int64_t Engine::apply(const Layers& layers) noexcept {
  layers_ = layers;
  overridden_ = std::ranges::count_if(setting_fields(), [&](const SettingField& field) {
    return field.find(layers[Layer::api]).has_value();
  });
  if (layers.effective == settings_) return 0;

  const Settings before = std::exchange(settings_, layers.effective);
  const auto changed = [&](auto Settings::* field) { return before.*field != settings_.*field; };
  queue_timeout_.store(settings_.queue_timeout, std::memory_order_relaxed);
  threads_changed();
  if (has_surplus_ || settings_.core_pool_size < before.core_pool_size ||
      changed(&Settings::keep_alive) || changed(&Settings::allow_core_timeout)) {
    idle_.nudge_all();
  }
  const Load current = load();
  if (changed(&Settings::queue_timeout)) {
    chores_.cancel(*sweeper_);
    if (current.ready + current.held > 0) arm_sweep(TimePoint::min());
  }
  if (changed(&Settings::run_timeout)) {
    for (Job* job = stoppable_.first(); job != nullptr; job = List<Job>::after(*job)) {
      arm_interrupt(*job);
    }
  }
  return threads_wanted(current, before, settings_);
}

}  // namespace dynpool::detail
