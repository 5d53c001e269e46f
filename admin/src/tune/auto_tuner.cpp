#include "tune/auto_tuner.hpp"

#include <utility>

namespace dynpool::tune {
namespace {

/// Returns false if the settings have changed since `layers`, on which the decision rested.
bool write(const PoolHandle& pool, const Layers& layers, SettingsPatch patch, std::string reason) {
  try {
    pool.write_layer({.layer = Layer::tuner,
                      .patch = patch,
                      .actor = "tuner",
                      .reason = std::move(reason),
                      .if_version = layers.version,
                      .allow_conflicts = true});
    return true;
  } catch (const StaleVersion&) {
    return false;
  }
}

}  // namespace

AutoTuner::AutoTuner(Registry registry, watch::Watcher& watcher)
    : registry_{std::move(registry)}, watcher_{&watcher} {}

void AutoTuner::tick(TimePoint now) {
  const std::int64_t interval = now.time_since_epoch() / watch::Watcher::interval;
  if (std::exchange(last_interval_, interval) == interval) return;

  auto earlier = std::exchange(tuned_, {});
  for (const PoolHandle& pool : registry_.pools()) {
    const Layers layers = pool.layers();
    if (!layers.effective.auto_tune.enabled) {
      if (layers[Layer::tuner] != SettingsPatch{}) write(pool, layers, {}, "autoTune is off.");
      continue;
    }
    Tuned tuned{pool};
    if (const auto known = earlier.find(pool.name());
        known != earlier.end() && known->second.pool == pool) {
      tuned = known->second;
    }
    step(tuned, layers);
    tuned_.emplace(pool.name(), std::move(tuned));
  }
}

void AutoTuner::step(Tuned& tuned, const Layers& layers) {
  auto [state, step] = retune(tuned.state, watcher_->history(tuned.pool), layers, usable_cpus());
  if (!step ||
      write(tuned.pool, layers, tuned_settings(step->threads, layers), std::move(step->reason))) {
    tuned.state = state;
  }
}

}  // namespace dynpool::tune
