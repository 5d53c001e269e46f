#pragma once

#include <pthread.h>
#include <signal.h>

#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "dynpool/detail/new_thread.hpp"

namespace dynpool::detail {

/// A handle to a thread of ours or of a user's factory. Unless joined, it is detached in the end.
class Thread {
 public:
  using Body = std::function<void()>;

  Thread() = default;
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;
  ~Thread();

  /// The thread begins with asynchronous signals blocked. `stack_size` counts only without a
  /// factory. Throws if there is no thread.
  void start(Body body, const std::function<std::thread(Body)>& factory = {},
             std::size_t stack_size = 0);
  void join();

 private:
  /// Held during start(), since the thread may end, and be joined, before that returns.
  std::mutex starting_;
  std::thread made_by_factory_;
  std::optional<pthread_t> native_;
};

sigset_t current_signal_mask() noexcept;
void set_signal_mask(const sigset_t& mask) noexcept;

}  // namespace dynpool::detail
