// What a pool has been doing (/samples) and is doing now (/workers).

#include <algorithm>
#include <nlohmann/json.hpp>

#include "api/find_pool.hpp"
#include "api/query.hpp"
#include "json/json.hpp"
#include "support/text.hpp"
#include "watch/routes.hpp"
#include "watch/watcher.hpp"

namespace dynpool::watch {
namespace {

using json::Json;

Json spread_json(const Histogram& durations) {
  if (durations.count() == 0) return nullptr;
  return {{"mean", to_seconds(mean(durations))},
          {"p50", to_seconds(quantile(durations, 0.5))},
          {"p99", to_seconds(quantile(durations, 0.99))}};
}

Json point_json(const Sample& before, const Sample& sample, const WatchedPool& watched) {
  const Window window = Window::between(before, sample);
  return {{"time", support::format_time(watched.wall_time(sample.time))},
          {"version", sample.settings_version},
          {"threads", sample.threads},
          {"active", sample.active},
          {"corePoolSize", sample.core_pool_size},
          {"maxPoolSize", sample.max_pool_size},
          {"queued", sample.queued},
          {"queueCapacity", sample.queue_capacity},
          {"oldestQueuedSeconds", to_seconds(sample.oldest_queued)},
          {"submittedPerSecond", window.rate(window.submitted)},
          {"completedPerSecond", window.rate(window.completed)},
          {"failedPerSecond", window.rate(window.failed)},
          {"rejectedPerSecond", window.rate(window.rejected)},
          {"droppedPerSecond", window.rate(window.dropped)},
          {"busyThreads", window.rate(window.busy_seconds)},
          {"usedCpus", window.rate(window.cpu_seconds)},
          {"waitSeconds", spread_json(window.wait)},
          {"runSeconds", spread_json(window.run)}};
}

Json samples_json(const WatchedPool& watched, Duration last) {
  const auto samples = watched.history().last(last);
  Json points = Json::array();
  for (std::size_t i = 1; i < samples.size(); ++i) {
    points.push_back(point_json(samples[i - 1], samples[i], watched));
  }
  return {{"samples", std::move(points)}};
}

Json workers_json(std::vector<WorkerInfo> workers) {
  std::ranges::stable_sort(workers, std::greater{}, [](const WorkerInfo& worker) {
    return std::pair{worker.active, worker.running_for};
  });
  Json list = Json::array();
  for (const WorkerInfo& worker : workers) {
    list.push_back(
        {{"threadId", worker.thread_id},
         {"active", worker.active},
         {"task", worker.task.empty() ? Json() : Json(worker.task)},
         {"longRunning", worker.long_running},
         {"runningSeconds", worker.active ? Json(to_seconds(worker.running_for)) : Json()}});
  }
  return {{"workers", std::move(list)}};
}

}  // namespace

void add_activity_routes(http::Router& router, const Registry& registry, Watcher& watcher) {
  const auto samples = [&](const http::Call& call) {
    const PoolHandle pool = api::find_pool(registry, call);
    const auto last = api::duration_parameter(call, "last", History::fine_step, History::retention);
    http::Response response;
    watcher.visit(pool, [&](const WatchedPool& watched) {
      response.body = json::dump(samples_json(watched, last.value_or(History::retention)));
    });
    return response;
  };
  const auto workers = [&](const http::Call& call) {
    return http::Response{.body =
                              json::dump(workers_json(api::find_pool(registry, call).workers()))};
  };
  router.add({"GET", "/api/v1/pools/{name}/samples", http::Permission::read, samples, {"last"}});
  router.add({"GET", "/api/v1/pools/{name}/workers", http::Permission::read, workers});
}

}  // namespace dynpool::watch
