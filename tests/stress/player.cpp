#include <gtest/gtest.h>

#include <deque>
#include <system_error>

#include "dynpool/clock.hpp"
#include "dynpool/pool.hpp"
#include "stress/reference.hpp"
#include "stress/scenario.hpp"
#include "support/eventually.hpp"

namespace dynpool::test {
namespace {

SettingsPatch patch_of(const Settings& settings) {
  return {.core_pool_size = settings.core_pool_size,
          .max_pool_size = settings.max_pool_size,
          .queue_capacity = settings.queue_capacity,
          .keep_alive = settings.keep_alive,
          .allow_core_timeout = settings.allow_core_timeout,
          .rejection = settings.rejection,
          .growth = settings.growth,
          .block_timeout = settings.block_timeout,
          .ordering = settings.ordering};
}

/// A task that runs until it is told how to end.
class Puppet {
 public:
  /// `offer` takes the body and returns its future.
  template <class Offer>
  void start(Offer offer) {
    try {
      future_ = offer([this, player = std::this_thread::get_id()](const std::stop_token& stop) {
        if (std::this_thread::get_id() == player) return "caller_runs";
        running_ = true;
        const std::stop_callback on_stop{stop, [this] { signalled_ = true; }};
        ending_.wait(Verb::submit);
        if (ending_ == Verb::fail) throw std::domain_error{"as told"};
        return "done";
      });
    } catch (const Rejected& rejected) {
      outcome_.append("!").append(to_string(rejected.reason()));
    }
  }

  void cancel() const { future_.cancel(); }
  void end(Verb ending) {
    ending_ = ending;
    ending_.notify_one();
  }

  std::string fate() {
    try {
      if (outcome_.empty() && future_.ready()) outcome_ = future_.get();
    } catch (const TaskDropped& dropped) {
      outcome_ = to_string(dropped.reason());
    } catch (const std::domain_error&) {
      outcome_ = "failed";
    }
    if (!outcome_.empty()) return outcome_;
    if (signalled_) return "signalled";
    return running_ ? "running" : "waiting";
  }

 private:
  Future<const char*> future_;
  std::string outcome_;
  std::atomic<bool> running_{false};
  std::atomic<bool> signalled_{false};
  std::atomic<Verb> ending_{Verb::submit};
};

class Player {
 public:
  Player() = default;
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;
  ~Player() {
    for (Puppet& task : tasks_) task.end(Verb::finish);
  }

  void apply(const Step& step) {
    clock_->advance(std::chrono::microseconds{1});  // so that no two tasks are of one age
    switch (step.verb) {
      case Verb::configure:
        return static_cast<void>(pool_.reconfigure(patch_of(step.settings)));
      case Verb::submit:
      case Verb::schedule:
        return add_task(step);
      case Verb::finish:
      case Verb::fail:
        return tasks_.at(step.task).end(step.verb);
      case Verb::cancel:
        return tasks_.at(step.task).cancel();
      case Verb::reach:
        return clock_->advance(time_of(step.task) - clock_->now());
      case Verb::prestart:
        return static_cast<void>(pool_.prestart());
      case Verb::toggle_starts:
        return starts_fail_.store(!starts_fail_);
      case Verb::shutdown:
        return pool_.shutdown();
      case Verb::shutdown_now:
        pool_.shutdown_now();
    }
  }

  View view() {
    const Stats stats = pool_.stats();
    View view{.threads = stats.threads,
              .largest = stats.largest_threads,
              .active = stats.active,
              .queued = stats.queued,
              .ran = stats.completed + stats.failed,
              .lost = stats.rejected + stats.dropped,
              .terminated = stats.state == PoolState::terminated};
    for (Puppet& task : tasks_) view.fates.push_back(task.fate());
    return view;
  }

 private:
  TimePoint time_of(std::size_t task) const { return origin_ + std::chrono::seconds{task + 1}; }

  void add_task(const Step& step) {
    TaskOptions options{.priority = step.priority};
    if (step.keyed) options.key = "the key";
    if (step.has_deadline) options.deadline = time_of(step.task);
    tasks_.emplace_back().start([&](auto body) {
      return step.verb == Verb::submit ? pool_.submit(options, body)
                                       : pool_.schedule_at(time_of(step.task), options, body);
    });
  }

  std::thread start_thread(std::function<void()> body) const {
    if (starts_fail_) throw std::system_error{std::make_error_code(std::errc::not_enough_memory)};
    return std::thread{std::move(body)};
  }

  const std::shared_ptr<ManualClock> clock_ = std::make_shared<ManualClock>();
  const TimePoint origin_ = clock_->now();
  std::atomic<bool> starts_fail_{false};
  std::deque<Puppet> tasks_;
  Pool pool_{"played",
             {},
             {.on_error = [](const TaskInfo&, const std::exception_ptr&) {},
              .thread_factory = [this](auto body) { return start_thread(std::move(body)); },
              .clock = clock_}};
};

}  // namespace

std::vector<View> play(const Scenario& scenario) {
  Reference reference;
  Player player;
  std::vector<View> views;
  std::string story;
  for (const Step& step : scenario) {
    story += to_string(step) + '\n';
    reference.apply(step);
    player.apply(step);
    const View expected = reference.view();
    View seen;
    if (!eventually([&] { return (seen = player.view()) == expected; })) {
      ADD_FAILURE() << story << "the pool:      " << to_string(seen)
                    << "\nthe reference: " << to_string(expected);
      break;
    }
    views.push_back(seen);
  }
  return views;
}

}  // namespace dynpool::test
