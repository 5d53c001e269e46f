#pragma once

#include <array>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <stop_token>
#include <string>

#include "support/service_thread.hpp"

namespace dynpool::http {

/// Two threads that run handlers. They belong to no pool, so they work when every pool is wedged.
class Lane {
 public:
  Lane(const std::string& name, std::size_t capacity);

  /// Returns false if `capacity` jobs are waiting. Those that wait at destruction never run.
  bool try_post(std::function<void()> job);

 private:
  std::function<void()> next_job(const std::stop_token& stop);

  std::size_t capacity_;
  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::deque<std::function<void()>> jobs_;
  std::array<support::ServiceThread, 2> threads_;
};

}  // namespace dynpool::http
