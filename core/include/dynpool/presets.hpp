#pragma once

#include <cstdint>

#include "dynpool/settings.hpp"

/// Settings for the usual kinds of pool. Unlike Java's, each is bounded.
namespace dynpool::presets {

/// A fixed number of threads.
constexpr SettingsPatch fixed(std::int64_t threads,
                              std::int64_t queue_capacity = Settings{}.queue_capacity) {
  return {.core_pool_size = threads, .max_pool_size = threads, .queue_capacity = queue_capacity};
}

/// One thread, so tasks run in order.
constexpr SettingsPatch single(std::int64_t queue_capacity = Settings{}.queue_capacity) {
  return fixed(1, queue_capacity);
}

/// No queue: a task takes an idle thread or starts one, and idle threads leave.
constexpr SettingsPatch cached(std::int64_t max_threads = 256) {
  return {.core_pool_size = 0, .max_pool_size = max_threads, .queue_capacity = 0};
}

}  // namespace dynpool::presets
