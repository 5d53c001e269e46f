#include "stress/reference.hpp"

#include <algorithm>
#include <utility>

namespace dynpool::test {

void Reference::apply(const Step& step) {
  switch (step.verb) {
    case Verb::configure:
      configure(step.settings);
      break;
    case Verb::submit:
      offer(tasks_.emplace_back(Task{step}));
      break;
    case Verb::schedule:
      tasks_.push_back({step, Stage::timer});
      if (closed_) lose(tasks_.back(), Reason::shutdown, true);
      break;
    case Verb::finish:
    case Verb::fail:
      complete(tasks_.at(step.task), step.verb == Verb::finish ? "done" : "failed");
      break;
    case Verb::cancel:
      cancel(tasks_.at(step.task));
      break;
    case Verb::reach: {
      Task& task = tasks_.at(step.task);
      task.stage == Stage::timer ? offer(task) : lose(task, Reason::expired);
      break;
    }
    case Verb::prestart:
      while (!closed_ && totals_.threads < settings_.core_pool_size && start_thread()) {
      }
      break;
    case Verb::toggle_starts:
      starts_fail_ = !starts_fail_;
      break;
    case Verb::shutdown:
    case Verb::shutdown_now:
      close(step.verb == Verb::shutdown_now);
  }
  come_to_rest();
}

View Reference::view() const {
  View view = totals_;
  view.active = count(Stage::running);
  view.queued = count(Stage::queued);
  view.terminated = closed_ && view.threads == 0;
  for (const Task& task : tasks_) view.fates.push_back(task.fate);
  return view;
}

std::vector<std::size_t> Reference::at(Stage stage) const {
  std::vector<std::size_t> found;
  for (std::size_t number = 0; number < tasks_.size(); ++number) {
    if (tasks_[number].stage == stage) found.push_back(number);
  }
  std::ranges::sort(found, {}, [&](std::size_t number) { return tasks_[number].arrival; });
  return found;
}

std::optional<std::size_t> Reference::next_due() const {
  const auto due = std::ranges::find_if(tasks_, [](const Task& task) {
    return task.stage == Stage::timer || (task.stage == Stage::queued && task.origin.has_deadline);
  });
  return due != tasks_.end() ? std::optional{due->origin.task} : std::nullopt;
}

void Reference::offer(Task& task) {
  task.arrival = ++arrivals_;
  task.level = settings_.ordering == Ordering::priority ? task.origin.priority : 0;
  start_failed_ = false;
  if (closed_) return lose(task, Reason::shutdown, true);
  if (!admit(task)) refuse(task);
}

bool Reference::admit(Task& task) {
  const bool has_slot = totals_.threads > 0 && count(Stage::queued) < settings_.queue_capacity;
  const auto starts_below = [&](std::int64_t size) {
    return totals_.threads < size && start_thread();
  };
  const bool grows = settings_.growth == Growth::threads_first || !has_slot;
  if (!is_behind_key(task) &&
      (starts_below(settings_.core_pool_size) || totals_.threads > count(Stage::running) ||
       (grows && starts_below(settings_.max_pool_size)))) {
    run(task);
    return true;
  }
  if (has_slot) task.stage = Stage::queued;
  return has_slot;
}

void Reference::refuse(Task& task) {
  const Reason reason = start_failed_ ? Reason::no_thread : Reason::saturated;
  if (task.stage == Stage::timer) return lose(task, reason);
  switch (settings_.rejection) {
    case Rejection::caller_runs:
      return is_behind_key(task) ? lose(task, reason, true) : lose(task, Reason::caller_runs);
    case Rejection::discard_oldest:
      if (evict_for(task) && admit(task)) return;
      [[fallthrough]];
    case Rejection::discard:
      return lose(task, reason);
    default:
      return lose(task, reason, true);
  }
}

bool Reference::evict_for(const Task& task) {
  if (count(Stage::queued) != settings_.queue_capacity) return false;
  // Of the tasks behind a key, only the oldest can go.
  std::vector<std::size_t> candidates;
  bool has_held = false;
  for (const std::size_t number : at(Stage::queued)) {
    if (!is_behind_key(tasks_[number]) || !std::exchange(has_held, true)) {
      candidates.push_back(number);
    }
  }
  Task& victim =
      tasks_[std::ranges::min(candidates, {}, [&](std::size_t n) { return tasks_[n].level; })];
  if (victim.level > task.level) return false;
  lose(victim, Reason::evicted);
  return true;
}

void Reference::configure(const Settings& settings) {
  const Settings before = std::exchange(settings_, settings);
  if (before == settings) return;
  const bool presses =
      settings.growth == Growth::threads_first || count(Stage::queued) >= settings.queue_capacity;
  const bool loosened =
      settings.max_pool_size > before.max_pool_size || settings.growth != before.growth;
  const std::int64_t target =
      presses && loosened ? settings.max_pool_size : settings.core_pool_size;
  while (totals_.threads < target && !runnable().empty() && start_thread()) come_to_rest();
}

void Reference::cancel(Task& task) {
  if (task.stage == Stage::running) task.fate = "signalled";
  if (task.stage == Stage::timer || task.stage == Stage::queued) lose(task, Reason::cancelled);
}

void Reference::close(bool now) {
  closed_ = true;
  for (Task& task : tasks_) {
    if (task.stage == Stage::timer || (now && task.stage == Stage::queued)) {
      lose(task, Reason::shutdown);
    }
    if (now && task.stage == Stage::running) task.fate = "signalled";
  }
}

void Reference::come_to_rest() {
  std::int64_t& threads = totals_.threads;
  const auto shrink_to = [&](std::int64_t size) {
    threads = std::min(threads, std::max(size, count(Stage::running)));
  };
  shrink_to(settings_.max_pool_size);
  while (threads > count(Stage::running) && !runnable().empty()) {
    run(tasks_[std::ranges::max(runnable(), {}, [&](std::size_t n) { return tasks_[n].level; })]);
  }
  if (closed_) shrink_to(0);
  if (settings_.keep_alive == Duration::zero()) {
    shrink_to(settings_.allow_core_timeout ? 0 : settings_.core_pool_size);
  }
}

bool Reference::start_thread() {
  start_failed_ = starts_fail_;
  if (!starts_fail_) totals_.largest = std::max(totals_.largest, ++totals_.threads);
  return !starts_fail_;
}

void Reference::run(Task& task) {
  task.stage = Stage::running;
  task.fate = "running";
}

void Reference::complete(Task& task, std::string fate) {
  task.stage = Stage::over;
  task.fate = std::move(fate);
  ++totals_.ran;
}

void Reference::lose(Task& task, Reason reason, bool thrown) {
  task.stage = Stage::over;
  task.fate = std::string{thrown ? "!" : ""}.append(to_string(reason));
  ++totals_.lost;
}

bool Reference::is_behind_key(const Task& task) const {
  return task.origin.keyed && std::ranges::any_of(tasks_, [&](const Task& other) {
           return other.origin.keyed && other.arrival < task.arrival &&
                  (other.stage == Stage::queued || other.stage == Stage::running);
         });
}

std::vector<std::size_t> Reference::runnable() const {
  std::vector<std::size_t> found = at(Stage::queued);
  std::erase_if(found, [&](std::size_t number) { return is_behind_key(tasks_[number]); });
  return found;
}

}  // namespace dynpool::test
