// The plain pool with the least that its user would add for each feature: no errors, no bounds.

#include <map>
#include <unordered_map>

#include "executors/mutex_adapter.hpp"
#include "executors/workloads/rows.hpp"

namespace dynpool::bench {
namespace {

class ChainingPlain : public Plain {
  struct State {
    std::mutex mutex;
    std::condition_variable ready;
    std::optional<int> value;
    std::function<void()> next;
  };

 public:
  struct Future {
    int get() const {
      std::unique_lock lock{state->mutex};
      state->ready.wait(lock, [this] { return state->value.has_value(); });
      return *state->value;
    }

    std::shared_ptr<State> state = std::make_shared<State>();
  };

  using Plain::Plain;

  Future submit(auto task) {
    Future result;
    post([this, result, task] { settle(*result.state, task()); });
    return result;
  }

  Future then(const Future& source, auto function) {
    Future result;
    std::function<void()> next = [this, source, result, function] {
      settle(*result.state, function(source.get()));
    };
    std::unique_lock lock{source.state->mutex};
    if (!source.state->value) next.swap(source.state->next);
    lock.unlock();
    if (next) post(std::move(next));
    return result;
  }

 private:
  void settle(State& state, int value) {
    std::unique_lock lock{state.mutex};
    state.value = value;
    std::function<void()> next = std::exchange(state.next, nullptr);
    lock.unlock();
    state.ready.notify_all();
    if (next) post(std::move(next));
  }
};

class TimingPlain : public Plain {
  /// When it is due, and a number to tell it from others that are due then.
  using Id = std::pair<Timer::time_point, std::int64_t>;

 public:
  struct Handle {
    void cancel() const {
      const std::scoped_lock lock{pool->mutex_};
      pool->timers_.erase(id);
    }

    TimingPlain* pool;
    Id id;
  };

  using Plain::Plain;

  Handle after(std::chrono::milliseconds delay, std::function<void()> task) {
    const Timer::time_point due = Timer::now() + delay;
    const std::scoped_lock lock{mutex_};
    const Id id{due, ++made_};
    timers_.emplace(id, std::move(task));
    if (due < wake_at_) {
      wake_at_ = due;
      earlier_.notify_one();
    }
    return {this, id};
  }

 private:
  void serve(const std::stop_token& stop) {
    std::unique_lock lock{mutex_};
    while (!stop.stop_requested()) {
      while (!timers_.empty() && timers_.begin()->first.first <= Timer::now()) {
        post(std::move(timers_.extract(timers_.begin()).mapped()));
      }
      const auto until = timers_.empty() ? Timer::time_point::max() : timers_.begin()->first.first;
      wake_at_ = until;
      earlier_.wait_until(lock, stop, until, [&] { return wake_at_ != until; });
    }
  }

  std::mutex mutex_;
  std::condition_variable_any earlier_;
  std::map<Id, std::function<void()>> timers_;
  std::int64_t made_ = 0;
  Timer::time_point wake_at_ = Timer::time_point::max();
  std::jthread thread_{std::bind_front(&TimingPlain::serve, this)};
};

/// A queue for each key. After each task the key goes to the back, so that none starves another.
class KeyedPlain {
 public:
  KeyedPlain(Shape shape, int /*keys*/) : pool_{shape} {}

  void post(int key, std::function<void()> task) {
    std::unique_lock lock{mutex_};
    auto& queue = queues_[key];
    queue.push_back(std::move(task));
    const bool first = queue.size() == 1;
    lock.unlock();
    if (first) take_turn(key);
  }

 private:
  void take_turn(int key) {
    pool_.post([this, key] {
      std::unique_lock lock{mutex_};
      auto& queue = queues_[key];
      const std::function<void()> task = std::move(queue.front());
      lock.unlock();
      task();
      lock.lock();
      queue.pop_front();
      const bool more = !queue.empty();
      if (!more) queues_.erase(key);
      lock.unlock();
      if (more) take_turn(key);
    });
  }

  std::mutex mutex_;
  std::unordered_map<int, std::deque<std::function<void()>>> queues_;
  Plain pool_;
};

/// Ignores the priority, and so is faster than any plain pool that heeds it.
struct UnorderedPlain : Plain {
  UnorderedPlain(Shape shape, int /*priorities*/) : Plain{shape} {}
  void post(int /*priority*/, auto task) { Plain::post(task); }
};

}  // namespace

std::vector<Case> cases() {
  std::vector<Case> all;
  const Entries mutex{all, "mutex"};
  add_then_rows<ChainingPlain>(mutex);
  add_timer_rows<TimingPlain>(mutex);
  add_key_rows<KeyedPlain>(mutex);
  add_priority_rows<UnorderedPlain>(mutex);
  for (const char* row : {"reject/try-post", "reject/discard"}) {
    mutex.add(row, [] {
      return offer_to_busy_pool<Plain>(16, [](Plain& pool) { pool.try_post(empty_task); });
    });
  }
  return all;
}

}  // namespace dynpool::bench
