#include "stress/scenario.hpp"

#include <array>
#include <sstream>

#include "stress/random.hpp"
#include "stress/reference.hpp"

namespace dynpool::test {
namespace {

/// Picks each step to suit the state that the Reference is in by then.
class Author {
 public:
  Author(std::uint64_t seed, Features features) : random_{seed}, all_{features == Features::all} {}

  Scenario write() {
    settings_.block_timeout = {};
    settings_.keep_alive = Duration::max();
    settings_.queue_capacity = random_.between(0, 4);
    resize();
    for (int left = 6; left > 0; --left) change_one_setting();
    add({Verb::configure});
    while (scenario_.size() < 60) add_any();
    return std::move(scenario_);
  }

 private:
  using Stage = Reference::Stage;

  void add_any() {
    const int roll = random_.between(1, all_ ? 100 : 84);
    if (roll <= 42) return add_task(Verb::submit);
    if (roll <= 60)
      return add_for_one(random_.one_in(5) ? Verb::fail : Verb::finish, Stage::running);
    if (roll <= 78) {
      change_one_setting();
      while (all_ && random_.one_in(2)) change_one_setting();
      return add({Verb::configure});
    }
    if (roll <= 80) return add_prestart();
    if (roll <= 81) return add_for_one(Verb::cancel, Stage::queued);
    if (roll <= 84) return add_shutdown();
    if (roll <= 88) return add_task(Verb::schedule);
    if (roll <= 93) return add_reach();
    if (roll <= 95) return add({Verb::toggle_starts});
    add_for_one(Verb::cancel, random_.among({Stage::timer, Stage::queued, Stage::running}));
  }

  void add(Step step) {
    step.settings = settings_;
    reference_.apply(step);
    scenario_.push_back(step);
  }

  void add_task(Verb verb) {
    Step step{verb, reference_.size()};
    if (all_) {
      step.priority = random_.between(-1, 1);
      step.keyed = random_.one_in(3);
      step.has_deadline = verb == Verb::submit && random_.one_in(4);
    }
    add(step);
  }

  void add_for_one(Verb verb, Stage stage) {
    const std::vector<std::size_t> tasks = reference_.at(stage);
    if (!tasks.empty()) add({verb, random_.among(tasks)});
  }

  void add_reach() {
    if (const auto task = reference_.next_due()) add({Verb::reach, *task});
  }

  void add_prestart() {
    // Threads that leave as fast as they come reach no certain number.
    const bool fleeting = settings_.allow_core_timeout && settings_.keep_alive == Duration::zero();
    if (!fleeting) add({Verb::prestart});
  }

  void add_shutdown() {
    if (scenario_.size() > 40) add({random_.among({Verb::shutdown, Verb::shutdown_now})});
  }

  void resize() {
    const int max = random_.between(1, 5);
    settings_.max_pool_size = max;
    settings_.core_pool_size = random_.between(0, max);
  }

  void change_one_setting() {
    using enum Rejection;
    switch (random_.between(0, all_ ? 8 : 5)) {
      case 0:
        settings_.keep_alive = random_.among({Duration::zero(), Duration::max()});
        break;
      case 1:
        settings_.allow_core_timeout = !settings_.allow_core_timeout;
        break;
      case 2:
      case 3:
        settings_.rejection =
            random_.among({abort, caller_runs, discard, discard_oldest, all_ ? block : abort});
        break;
      case 6:
        settings_.queue_capacity = random_.between(0, 6);
        break;
      case 7:
        settings_.growth = random_.among({Growth::queue_first, Growth::threads_first});
        break;
      case 8:
        settings_.ordering = random_.among({Ordering::fifo, Ordering::priority});
        break;
      default:
        resize();
    }
    if (settings_.queue_capacity == 0 && settings_.rejection == discard_oldest) {
      settings_.rejection = discard;
    }
  }

  Random random_;
  const bool all_;
  Settings settings_;
  Reference reference_;
  Scenario scenario_;
};

}  // namespace

Scenario random_scenario(std::uint64_t seed, Features features) {
  return Author{seed, features}.write();
}

std::string to_string(const Step& step) {
  constexpr std::array verbs{"configure",     "submit",   "schedule",    "finish",
                             "fail",          "cancel",   "reach",       "prestart",
                             "toggle_starts", "shutdown", "shutdown_now"};
  constexpr std::array policies{"abort", "caller_runs", "discard", "discard_oldest", "block"};
  std::ostringstream line;
  line << verbs.at(static_cast<std::size_t>(step.verb));
  if (step.verb == Verb::configure) {
    const Settings& settings = step.settings;
    line << ' ' << settings.core_pool_size << ' ' << settings.max_pool_size << ' '
         << settings.queue_capacity << ' '
         << policies.at(static_cast<std::size_t>(settings.rejection))
         << (settings.keep_alive == Duration::zero() ? " no_keep_alive" : "")
         << (settings.allow_core_timeout ? " allow_core_timeout" : "")
         << (settings.growth == Growth::threads_first ? " threads_first" : "")
         << (settings.ordering == Ordering::priority ? " by_priority" : "");
  } else if (step.verb <= Verb::reach) {
    line << ' ' << step.task << (step.keyed ? " keyed" : "")
         << (step.has_deadline ? " deadline" : "");
    if (step.priority != 0) line << " priority=" << step.priority;
  }
  return line.str();
}

std::string to_string(const View& view) {
  std::ostringstream line;
  line << "threads=" << view.threads << " largest=" << view.largest << " active=" << view.active
       << " queued=" << view.queued << " ran=" << view.ran << " lost=" << view.lost
       << " terminated=" << std::boolalpha << view.terminated;
  for (std::size_t task = 0; task < view.fates.size(); ++task) {
    line << ' ' << task << ':' << view.fates[task];
  }
  return line.str();
}

}  // namespace dynpool::test
