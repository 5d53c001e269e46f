#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string_view>
#include <thread>
#include <vector>

#include "config/config.hpp"
#include "dynpool/registry.hpp"

namespace dynpool::control {

/// Makes and owns the pools that only the config file declares. Thread-safe.
class DeclaredPools {
 public:
  explicit DeclaredPools(Registry registry) : registry_{std::move(registry)} {}

  /// Throws std::invalid_argument if the pool neither exists nor is declared.
  PoolHandle find_or_make(std::string_view name, const config::Config& config, PoolOptions options);

  /// Whether the calling thread is making a pool here.
  bool is_making() const { return maker_ == std::this_thread::get_id(); }

  /// Drains and destroys the pools, the youngest first.
  void drain();

 private:
  Registry registry_;
  std::atomic<std::thread::id> maker_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Pool>> pools_;
};

}  // namespace dynpool::control
