#pragma once

#include <optional>
#include <string>
#include <vector>

#include "dynpool/errors.hpp"
#include "stress/scenario.hpp"

namespace dynpool::test {

/// A pool as the manual describes it: a list of tasks and a number of threads, with no concurrency.
/// It shares no logic with the real one.
class Reference {
 public:
  enum class Stage : std::uint8_t { timer, queued, running, over };

  void apply(const Step& step);
  View view() const;

  std::size_t size() const { return tasks_.size(); }
  /// The numbers of the tasks at a stage, oldest first.
  std::vector<std::size_t> at(Stage stage) const;
  /// The timer or queued task whose time comes next. Times follow the order of submission.
  std::optional<std::size_t> next_due() const;

 private:
  struct Task {
    Step origin;
    Stage stage = Stage::over;
    std::string fate = "waiting";
    /// When it was queued, and with what priority.
    int arrival = 0;
    int level = 0;
  };

  void offer(Task& task);
  bool admit(Task& task);
  void refuse(Task& task);
  bool evict_for(const Task& task);
  void configure(const Settings& settings);
  void cancel(Task& task);
  void close(bool now);
  /// Lets idle workers take tasks, and those leave that should.
  void come_to_rest();

  bool start_thread();
  static void run(Task& task);
  void complete(Task& task, std::string fate);
  void lose(Task& task, Reason reason, bool thrown = false);
  std::int64_t count(Stage stage) const { return std::ssize(at(stage)); }
  bool is_behind_key(const Task& task) const;
  std::vector<std::size_t> runnable() const;

  Settings settings_;
  std::vector<Task> tasks_;
  /// Its counters; view() fills in the rest.
  View totals_;
  int arrivals_ = 0;
  bool starts_fail_ = false;
  bool start_failed_ = false;
  bool closed_ = false;
};

}  // namespace dynpool::test
