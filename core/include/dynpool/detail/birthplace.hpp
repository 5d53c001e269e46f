#pragma once

#include <pthread.h>

#include <atomic>

namespace dynpool::detail {

/// Remembers the process that made an object. A forked child inherits the object but not its
/// threads, and its locks may be held for ever, so the child must leave it alone.
class Birthplace {
 public:
  Birthplace() {
    [[maybe_unused]] static const int once = pthread_atfork(nullptr, nullptr, [] { ++forks; });
  }

  bool inherited() const noexcept { return forks.load(std::memory_order_relaxed) != forks_then_; }

 private:
  static inline std::atomic<int> forks{0};

  int forks_then_ = forks.load();
};

}  // namespace dynpool::detail
