#include "changes/warnings.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "dynpool/sample.hpp"

namespace dynpool::changes {
namespace {

/// Whether tasks would wait far too long before the queue fills and the pool grows.
bool queue_hides_max(const Settings& settings, const Stats& stats) {
  if (settings.growth != Growth::queue_first || settings.core_pool_size == settings.max_pool_size) {
    return false;
  }
  const double wait_when_full =
      static_cast<double>(settings.queue_capacity) * to_seconds(mean(stats.run)) /
      static_cast<double>(std::max<std::int64_t>(settings.core_pool_size, 1));
  const Duration bearable =
      settings.queue_timeout > Duration::zero() ? settings.queue_timeout : std::chrono::seconds{5};
  return settings.queue_capacity >= 10'000 || wait_when_full > to_seconds(bearable);
}

}  // namespace

std::vector<Warning> find_warnings(const Layers& layers, const Stats& stats) {
  const Settings& settings = layers.effective;
  std::vector<Warning> warnings;
  const auto warn_if = [&]<class... Args>(bool applies, std::string_view field,
                                          fmt::format_string<const Args&...> format,
                                          const Args&... args) {
    if (applies) warnings.push_back({std::string{field}, fmt::format(format, args...)});
  };

  for (const SettingField& field : setting_fields()) {
    if (const SettingField* winner = layers.yields_to(field)) {
      warn_if(true, field.name, "{} gives way to {} and is {}.", field.name, winner->name,
              to_string(field.get(settings)));
    }
  }
  warn_if(queue_hides_max(settings, stats), "queueCapacity",
          "maxPoolSize {} applies only once {} tasks are queued. Shorten the queue, raise "
          "corePoolSize, or set growth to threads_first.",
          settings.max_pool_size, settings.queue_capacity);
  warn_if(settings.growth == Growth::queue_first && settings.core_pool_size == 0 &&
              settings.max_pool_size > 1 && settings.queue_capacity > 0,
          "corePoolSize", "With corePoolSize 0, one thread does all work until the queue is full.");
  warn_if(settings.keep_alive == Duration::zero() &&
              (settings.allow_core_timeout || settings.core_pool_size < settings.max_pool_size),
          "keepAlive", "With keepAlive 0s, threads end at every pause and must be started again.");
  warn_if(settings.rejection == Rejection::block && settings.block_timeout == Duration::zero(),
          "blockTimeout", "With blockTimeout 0s, block rejects at once, as abort does.");
  warn_if(settings.queue_capacity == 0 && settings.ordering == Ordering::priority, "ordering",
          "With queueCapacity 0, there is no queue for priorities to order.");
  warn_if(settings.auto_tune.enabled &&
              (layers[Layer::api].core_pool_size || layers[Layer::api].max_pool_size),
          "autoTune.enabled", "The tuner stands still while a pool size is overridden.");

  warn_if(settings.max_pool_size < stats.active, "maxPoolSize",
          "maxPoolSize {} is below the {} threads that are busy now.", settings.max_pool_size,
          stats.active);
  warn_if(settings.queue_capacity < stats.queued, "queueCapacity",
          "queueCapacity {} is below the {} tasks that are queued now; no more are queued until "
          "they have drained.",
          settings.queue_capacity, stats.queued);
  warn_if(settings.run_timeout > Duration::zero() && settings.run_timeout < mean(stats.run),
          "runTimeout", "runTimeout {} is shorter than the mean run time of this pool's tasks.",
          format_duration(settings.run_timeout));
  return warnings;
}

}  // namespace dynpool::changes
