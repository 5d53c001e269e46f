#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

namespace dynpool::bench {

/// The pool that everybody has written once.
class MutexPool {
 public:
  MutexPool(int workers, std::optional<int> bound) : bound_{bound} {
    for (int i = 0; i < workers; ++i) workers_.emplace_back([this] { work(); });
  }
  MutexPool(const MutexPool&) = delete;
  MutexPool& operator=(const MutexPool&) = delete;
  ~MutexPool() {
    const std::scoped_lock lock{mutex_};
    stopping_ = true;
    has_work_.notify_all();
  }

  void post(std::function<void()> task) {
    std::unique_lock lock{mutex_};
    has_room_.wait(lock, [this] { return !full(); });
    push(std::move(task), lock);
  }

  bool try_post(std::function<void()> task) {
    std::unique_lock lock{mutex_};
    if (full()) return false;
    push(std::move(task), lock);
    return true;
  }

 private:
  bool full() const { return bound_ && std::ssize(queue_) >= *bound_ + idle_; }

  void push(std::function<void()> task, std::unique_lock<std::mutex>& lock) {
    queue_.push_back(std::move(task));
    lock.unlock();
    has_work_.notify_one();
  }

  void work() {
    while (const std::function<void()> task = take()) task();
  }

  std::function<void()> take() {
    std::unique_lock lock{mutex_};
    ++idle_;
    if (bound_) has_room_.notify_one();
    has_work_.wait(lock, [this] { return stopping_ || !queue_.empty(); });
    --idle_;
    if (queue_.empty()) return nullptr;
    std::function<void()> task = std::move(queue_.front());
    queue_.pop_front();
    return task;
  }

  std::optional<int> bound_;
  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable has_room_;
  std::deque<std::function<void()>> queue_;
  int idle_ = 0;
  bool stopping_ = false;
  std::vector<std::jthread> workers_;
};

}  // namespace dynpool::bench
