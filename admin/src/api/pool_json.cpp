#include "api/pool_json.hpp"

#include <nlohmann/json.hpp>

#include "changes/warnings.hpp"
#include "support/text.hpp"

namespace dynpool::api {
namespace {

using json::Json;

/// For a countdown, where nanoseconds are noise.
std::string whole_seconds(Duration duration) {
  return format_duration(std::chrono::ceil<std::chrono::seconds>(std::max(duration, Duration{})));
}

Json times_json(const Histogram& histogram) {
  return {{"count", histogram.count()},
          {"meanSeconds", to_seconds(mean(histogram))},
          {"p50Seconds", to_seconds(quantile(histogram, 0.5))},
          {"p99Seconds", to_seconds(quantile(histogram, 0.99))}};
}

Json stats_json(const Stats& stats) {
  Json out;
  out["threads"] = stats.threads;
  out["active"] = stats.active;
  out["queued"] = stats.queued;
  out["submitted"] = stats.submitted;
  out["completed"] = stats.completed;
  out["failed"] = stats.failed;
  out["rejected"] = stats.rejected;
  out["dropped"] = stats.dropped;
  for (const Reason reason : rejected_reasons) {
    out["rejectedByReason"][std::string{to_string(reason)}] = stats.rejected_for(reason);
  }
  for (const Reason reason : dropped_reasons) {
    out["droppedByReason"][std::string{to_string(reason)}] = stats.dropped_for(reason);
  }
  out["largestThreads"] = stats.largest_threads;
  out["threadStartFailures"] = stats.thread_start_failures;
  out["blockedSubmitters"] = stats.blocked_submitters;
  out["longRunning"] = stats.long_running;
  out["timers"] = stats.timers;
  out["missedTicks"] = stats.missed_ticks;
  out["oldestQueuedSeconds"] = to_seconds(stats.oldest_queued);
  out["oldestActiveSeconds"] = to_seconds(stats.oldest_active);
  out["busySeconds"] = stats.busy_seconds;
  out["cpuSeconds"] = stats.cpu_seconds;
  out["queueFullSeconds"] = stats.queue_full_seconds;
  out["wait"] = times_json(stats.wait);
  out["run"] = times_json(stats.run);
  out["peaks"] = {{"active", stats.peaks.active},
                  {"queued", stats.peaks.queued},
                  {"waitSeconds", to_seconds(stats.peaks.wait)},
                  {"runSeconds", to_seconds(stats.peaks.run)}};
  Json& named = out["named"] = Json::array();
  for (const NamedTaskStats& task : stats.named) {
    named.push_back({{"name", task.name},
                     {"failed", task.failed},
                     {"wait", times_json(task.wait)},
                     {"run", times_json(task.run)}});
  }
  return out;
}

Json overrides_json(const PoolView& pool) {
  Json out = Json::object();
  for (const SettingField& field : setting_fields()) {
    const auto value = field.find(pool.layers[Layer::api]);
    if (!value) continue;
    // Null for an instant while a change is being made.
    const changes::Edit* edit = pool.standing.overrides.source_of(field);
    const auto expiry = edit != nullptr ? edit->expiry : std::nullopt;
    out[field.name] = {
        {"value", json::to_json(*value)},
        {"expiresAt", expiry ? Json(support::format_time(expiry->date)) : Json()},
        {"expiresIn", expiry ? Json(whole_seconds(expiry->time - pool.now)) : Json()},
        {"persisted", pool.persistent && edit != nullptr && edit->durable}};
  }
  return out;
}

Json observation_json(const Observation& seen) {
  return {{"seconds", seen.seconds},
          {"submittedPerSecond", seen.submitted},
          {"completedPerSecond", seen.completed},
          {"rejectedPerSecond", seen.rejected},
          {"meanWaitSeconds", seen.wait},
          {"meanRunSeconds", seen.run}};
}

Json guard_json(const changes::Guard& guard) {
  const Trial& trial = guard.trial;
  const Duration left = guard.verdict ? Duration{} : trial.length() - trial.elapsed();
  return {{"state", guard.verdict ? to_string(guard.verdict->outcome) : "running"},
          {"version", guard.version},
          {"duration", format_duration(trial.length())},
          {"remaining", whole_seconds(left)},
          {"progress", guard.verdict ? 1 : 1 - to_seconds(left) / to_seconds(trial.length())},
          {"explanation", guard.verdict ? guard.verdict->explanation : ""},
          {"before", observation_json(trial.before())},
          {"after", observation_json(trial.after())}};
}

}  // namespace

Json to_json(const PoolView& pool) {
  const Layers& layers = pool.layers;
  Json origins = Json::object();
  Json yields = Json::object();
  for (const SettingField& field : setting_fields()) {
    origins[field.name] = to_string(layers.origin(field));
    if (const SettingField* winner = layers.yields_to(field)) yields[field.name] = winner->name;
  }
  Json warnings = Json::array();
  for (const changes::Warning& warning : changes::find_warnings(layers, pool.stats)) {
    warnings.push_back({{"field", warning.field}, {"message", warning.message}});
  }

  Json out;
  out["name"] = pool.name;
  out["service"] = pool.identity.service;
  out["instance"] = pool.identity.instance;
  out["version"] = layers.version;
  out["state"] = to_string(pool.stats.state);
  out["settings"] = json::to_json(layers.effective);
  out["origins"] = std::move(origins);
  out["yields"] = std::move(yields);
  out["overrides"] = overrides_json(pool);
  out["limits"] = {{"maxThreads", layers.limits.max_threads},
                   {"maxQueued", layers.limits.max_queued}};
  out["warnings"] = std::move(warnings);
  out["guard"] = pool.standing.guard ? guard_json(*pool.standing.guard) : Json();
  out["stats"] = stats_json(pool.stats);
  return out;
}

Json to_json(std::span<const FieldChange> changes) {
  Json out = Json::array();
  for (const FieldChange& change : changes) {
    out.push_back({{"field", change.field->name},
                   {"old", json::to_json(change.old_value)},
                   {"new", json::to_json(change.new_value)}});
  }
  return out;
}

Json to_json(const ChangeRecord& record) {
  return {{"version", record.version},
          {"time", support::format_time(record.time)},
          {"origin", to_string(record.origin)},
          {"actor", record.actor},
          {"reason", record.reason},
          {"note", record.note},
          {"changes", to_json(record.changes)}};
}

}  // namespace dynpool::api
