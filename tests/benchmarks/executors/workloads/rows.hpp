#pragma once

// The rows of the comparison and their targets. A contender enters the groups that it can run.

#include <string>
#include <utility>

#include "executors/workloads/features.hpp"
#include "executors/workloads/latency.hpp"
#include "executors/workloads/memory.hpp"
#include "executors/workloads/scarcity.hpp"
#include "executors/workloads/throughput.hpp"

namespace dynpool::bench {

/// The targets of a row that has none of its own.
inline std::vector<Goal> usual_goals() { return {times_faster(1, "mutex"), times_faster(2)}; }

/// The target for the start of a task on an idle pool.
inline Goal prompt() { return {.figure = "median", .versus = "mutex", .factor = 1.15}; }

/// Collects the cases of one contender.
struct Entries {
  std::vector<Case>& all;
  std::string contender;

  void add(std::string row, std::function<Figures()> measure, std::vector<Goal> goals = {}) const {
    all.push_back({std::move(row), contender, std::move(measure), std::move(goals)});
  }

  /// Adds the row "<name>/<size>" for each size.
  void add_sizes(const std::string& name, Figures (*workload)(int),
                 std::initializer_list<int> sizes,
                 const std::vector<Goal>& goals = usual_goals()) const {
    for (const int size : sizes) {
      add(name + '/' + std::to_string(size), [=] { return workload(size); }, goals);
    }
  }
};

inline constexpr std::int64_t usual_tasks = 500'000;

/// A row whose tasks take time, so that it has an ideal.
template <class Task>
struct LoadedRow {
  const char* name;
  int workers;
  std::int64_t tasks;
  Task task;
};
inline constexpr LoadedRow<WorkingTask<1000>> working_row{"work/1us", 2, 500'000, {}};
inline constexpr LoadedRow<decltype(sleeping_task)> sleeping_row{"sleep/200w", 200, 200'000, {}};

template <class Pool>
void add_headline_rows(const Entries& entries) {
  for (const auto& [producers, workers] : {std::pair{1, 1}, {1, 2}, {4, 4}, {2, 64}}) {
    entries.add("post/" + std::to_string(producers) + 'p' + std::to_string(workers) + 'w',
                [=] { return post<Pool>({workers}, producers, 1'000'000); },
                {times_faster(4), times_faster(1, "jdk-array")});
  }
  entries.add("submit/get", submit_and_get<Pool>, {{.figure = "median", .factor = 1.0 / 10}});
  entries.add("submit/fan-out", fan_out<Pool>, {times_faster(2), {.figure = "p99"}});

  const Goal frugal{.figure = "cpu", .versus = "mutex", .factor = 1.1};
  const auto loaded = [&](auto row, std::vector<Goal> goals) {
    entries.add(
        row.name, [row] { return post<Pool>({row.workers}, 1, row.tasks, row.task); },
        std::move(goals));
  };
  loaded(working_row, {times_faster(0.9, "ideal")});
  loaded(sleeping_row, {times_faster(0.98, "ideal"), frugal});

  entries.add("light/start", start_after_idle<Pool>, {prompt()});
  entries.add_sizes("light", trickle<Pool>, {1000, 20'000}, {frugal});
  entries.add("light/idle", idle_wakes<Pool>, {at_most(0, "wakes")});
}

template <class Pool, std::size_t... Bytes>
void add_capture_rows(const Entries& entries) {
  // Fewer of the largest, which pile up in the pools that have no bound.
  (entries.add(
       "capture/" + std::to_string(Bytes),
       [] {
         return post<Pool>({}, 1, Bytes < 1000 ? usual_tasks : 50'000, CapturingTask<Bytes>{});
       },
       usual_goals()),
   ...);
}

/// dynpool runs these rows with a setting or an option that peers lack. They run as they are.
namespace variant {
inline constexpr const char* defaults = "settings/default";
inline constexpr const char* queue_first = "settings/queue-first";
inline constexpr const char* threads_first = "settings/threads-first";
inline constexpr const char* huge_queue = "queue/10000000";
inline constexpr const char* named = "option/name";
inline constexpr const char* deadline = "option/deadline";
inline constexpr const char* context = "option/context";
inline constexpr const char* coroutine_futures = "coroutines/futures";

template <class Pool>
Figures workload() {
  return post<Pool>({}, 1, usual_tasks);
}
}  // namespace variant

template <class Pool>
void add_scarcity_rows(const Entries& entries) {
  const auto flood = &variant::workload<Pool>;
  entries.add("one-cpu/post", [=] { return on_one_cpu(flood); }, usual_goals());
  entries.add("one-cpu/get", [] { return on_one_cpu(submit_and_get<Pool>); },
              {times_faster(1, "mutex")});
  entries.add("busy-cpus/post", [=] { return on_busy_cpus(flood); }, usual_goals());
  entries.add("busy-cpus/get", [] { return on_busy_cpus(submit_and_get<Pool>); },
              {times_faster(1, "mutex")});
  // Pinned, or any pool's figure is one of two, by the CPU on which the kernel wakes the worker.
  const auto start_beside_others = [] { return on_busy_cpus(start_after_idle<Pool>); };
  entries.add("busy-cpus/start", [=] { return on_one_cpu(start_beside_others); }, {prompt()});
}

/// The rows that every pool runs in the same way.
template <class Pool>
void add_common_rows(const Entries& entries) {
  add_headline_rows<Pool>(entries);
  add_capture_rows<Pool, 8, 40, 200, 4096>(entries);
  entries.add("workers/1000", [] { return post<Pool>({1000}, 2, usual_tasks); }, usual_goals());
  entries.add("work/200ns", [] { return post<Pool>({}, 1, usual_tasks, WorkingTask<200>{}); },
              {times_faster(1)});
  entries.add_sizes("nested", tasks_that_post<Pool>, {1, 1000});
  add_scarcity_rows<Pool>(entries);
}

template <class Pool>
void add_composing_rows(const Entries& entries) {
  entries.add_sizes("when-all", join_all<Pool>, {10, 10'000});
  entries.add_sizes("coroutines", coroutine_hops<Pool>, {1, 1000});
}

template <class Pool>
void add_peer_rows(const Entries& entries) {
  using namespace variant;
  add_common_rows<Pool>(entries);
  add_composing_rows<Pool>(entries);
  entries.add(defaults, bursts<Pool>);
  entries.add(coroutine_futures, [] { return coroutine_hops<Pool>(1000); });
  for (const char* row : {queue_first, threads_first, huge_queue, named, deadline, context}) {
    entries.add(row, workload<Pool>);
  }
}

/// For pools that block a submitter at Shape::bound. A bound of 0 is direct hand-off.
template <class Pool>
void add_bound_rows(const Entries& entries, std::initializer_list<int> bounds = {0, 1, 16}) {
  entries.add_sizes(
      "queue", [](int bound) { return post<Pool>({.bound = bound}, 1, 50'000); }, bounds);
}

/// For pools that own their threads.
template <class Pool>
void add_memory_rows(const Entries& entries) {
  entries.add("memory/task", memory_per_task<Pool>,
              {at_most(80, "bytes"), at_most(1, "bytes-kept")});
  entries.add("memory/pool", [] { return memory_per_worker<Pool>(100, 1); });
  entries.add("memory/worker", [] { return memory_per_worker<Pool>(1, 200); });
}

template <class Pool>
void add_then_rows(const Entries& entries) {
  entries.add_sizes("then", then_chain<Pool>, {10, 10'000});
}

template <class Pool>
void add_timer_rows(const Entries& entries) {
  entries.add_sizes("timer", schedule_and_cancel<Pool>, {100, 500'000});
}

template <class Pool>
void add_key_rows(const Entries& entries) {
  entries.add_sizes("keys", post_to_lanes<Pool>, {4, 10'000});
}

template <class Pool>
void add_priority_rows(const Entries& entries) {
  entries.add_sizes("priorities", post_to_lanes<Pool>, {3, 50});
}

}  // namespace dynpool::bench
