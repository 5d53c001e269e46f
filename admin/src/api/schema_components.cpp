// The shapes of the API's bodies. A test holds real replies against them.

#include <nlohmann/json.hpp>
#include <vector>

#include "api/schema.hpp"
#include "dynpool/advice.hpp"
#include "dynpool/alerts.hpp"
#include "dynpool/layers.hpp"
#include "dynpool/stats.hpp"

namespace dynpool::api::schema {
namespace {

using json::Json;

Json text(std::string_view description = {}) { return type("string", description); }
Json count() { return type("integer"); }
Json number() { return type("number"); }
Json flag() { return type("boolean"); }
Json words(std::initializer_list<std::string_view> names) { return one_of(names); }

/// The names of an enum's values, up to its last.
template <class Enum>
Json names_through(Enum last) {
  std::vector<std::string_view> names;
  for (int value = 0; value <= static_cast<int>(last); ++value) {
    names.push_back(to_string(static_cast<Enum>(value)));
  }
  return one_of(names);
}

Json pool() {
  return object({
      {"name", text()},
      {"service", text()},
      {"instance", text()},
      {"version", type("integer", "Rises with every change to any layer.")},
      {"state", names_through(PoolState::terminated)},
      {"settings", named("Settings")},
      {"origins", map_of(named("Layer"), "The layer that decides each setting, by dotted name.")},
      {"yields", map_of(text(), "Settings that have given way, and to which.")},
      {"overrides", map_of(named("Override"), "The operator's layer, by dotted name.")},
      {"limits", object({{"maxThreads", count()}, {"maxQueued", count()}})},
      {"warnings", list_of(object({{"field", text()}, {"message", text()}}))},
      {"guard", or_null(named("Guard"))},
      {"stats", named("Stats")},
  });
}

Json changed_pool() {
  const Json outcome =
      object({{"dryRun", flag()}, {"persisted", flag()}, {"changes", list_of(named("Change"))}});
  Json schema = pool();
  schema["properties"].update(outcome["properties"]);
  for (const Json& name : outcome["required"]) schema["required"].push_back(name);
  return schema;
}

void add_pool_components(Json& all) {
  all["Settings"] = settings();
  all["SettingsPatch"] = settings_patch();
  all["SettingValue"] = {{"type", Json::array({"number", "string", "boolean"})}};
  all["Layer"] = names_through(Layer::api);
  all["Pool"] = pool();
  all["ChangedPool"] = changed_pool();
  all["Pools"] =
      object({{"service", text()}, {"instance", text()}, {"pools", list_of(named("Pool"))}});
  all["Times"] = object({{"count", count()},
                         {"meanSeconds", number()},
                         {"p50Seconds", number()},
                         {"p99Seconds", number()}});
  all["NamedTasks"] = object(
      {{"name", text()}, {"failed", count()}, {"wait", named("Times")}, {"run", named("Times")}});
  all["Peaks"] = object({{"active", count()},
                         {"queued", count()},
                         {"waitSeconds", number()},
                         {"runSeconds", number()}});
  all["Stats"] = object({
      {"threads", count()},
      {"active", count()},
      {"queued", count()},
      {"submitted", count()},
      {"completed", count()},
      {"failed", count()},
      {"rejected", count()},
      {"dropped", count()},
      {"rejectedByReason", map_of(count(), "Adds up to rejected.")},
      {"droppedByReason", map_of(count(), "Adds up to dropped.")},
      {"largestThreads", count()},
      {"threadStartFailures", count()},
      {"blockedSubmitters", count()},
      {"longRunning", count()},
      {"timers", count()},
      {"missedTicks", count()},
      {"oldestQueuedSeconds", number()},
      {"oldestActiveSeconds", number()},
      {"busySeconds", number()},
      {"cpuSeconds", number()},
      {"queueFullSeconds", number()},
      {"wait", named("Times")},
      {"run", named("Times")},
      {"peaks", named("Peaks")},
      {"named", list_of(named("NamedTasks"))},
  });
}

void add_change_components(Json& all) {
  const Json value = named("SettingValue");
  all["Override"] = object({{"value", value},
                            {"expiresAt", or_null(time())},
                            {"expiresIn", or_null(duration())},
                            {"persisted", flag()}});
  all["Observation"] = object({{"seconds", number()},
                               {"submittedPerSecond", number()},
                               {"completedPerSecond", number()},
                               {"rejectedPerSecond", number()},
                               {"meanWaitSeconds", number()},
                               {"meanRunSeconds", number()}});
  all["Guard"] = object({
      {"state", words({"running", "kept", "inconclusive", "reverted"})},
      {"version", type("integer", "The version that the guarded change made.")},
      {"duration", duration()},
      {"remaining", duration()},
      {"progress", type("number", "From 0 to 1.")},
      {"explanation", text()},
      {"before", named("Observation")},
      {"after", named("Observation")},
  });
  all["Change"] = object({{"field", text()}, {"old", value}, {"new", value}});
  all["ChangeRecord"] = object({
      {"version", count()},
      {"time", time()},
      {"origin", named("Layer")},
      {"actor", text("A token's name, or the part of dynpool that acted.")},
      {"reason", text("The actor's words.")},
      {"note", text("dynpool's words.")},
      {"changes", list_of(named("Change"))},
  });
  all["History"] = object({{"history", list_of(named("ChangeRecord"))}});
  all["Rollback"] = object({}, {{"version", type("integer", "By default, the one before.")}});
}

void add_activity_components(Json& all) {
  all["Spread"] = object({{"mean", number()}, {"p50", number()}, {"p99", number()}});
  all["Sample"] = object({
      {"time", time()},
      {"version", count()},
      {"threads", count()},
      {"active", count()},
      {"corePoolSize", count()},
      {"maxPoolSize", count()},
      {"queued", count()},
      {"queueCapacity", count()},
      {"oldestQueuedSeconds", number()},
      {"submittedPerSecond", number()},
      {"completedPerSecond", number()},
      {"failedPerSecond", number()},
      {"rejectedPerSecond", number()},
      {"droppedPerSecond", number()},
      {"busyThreads", number()},
      {"usedCpus", number()},
      {"waitSeconds", or_null(named("Spread"))},
      {"runSeconds", or_null(named("Spread"))},
  });
  all["Samples"] = object({{"samples", list_of(named("Sample"))}});
  all["Worker"] = object({{"threadId", count()},
                          {"active", flag()},
                          {"task", or_null(text())},
                          {"longRunning", flag()},
                          {"runningSeconds", or_null(number())}});
  all["Workers"] = object({{"workers", list_of(named("Worker"))}});
  all["Advice"] = object({{"diagnosis", names_through(Diagnosis::not_enough_data)},
                          {"explanation", text()},
                          {"change", named("SettingsPatch")}});
}

void add_alert_components(Json& all) {
  all["AlertName"] = names_through(all_alerts.back());
  all["Alert"] = object({{"name", named("AlertName")},
                         {"pool", text()},
                         {"state", words({"pending", "firing"})},
                         {"since", time()},
                         {"summary", text()},
                         {"silenced", flag()},
                         {"advice", named("Advice")}});
  all["Silence"] = object(
      {{"name", named("AlertName")}, {"pool", text()}, {"until", time()}, {"reason", text()}});
  all["Alerts"] =
      object({{"alerts", list_of(named("Alert"))}, {"silences", list_of(named("Silence"))}});
  all["Silences"] = object({{"silences", list_of(named("Silence"))}});
  all["Delivery"] =
      object({{"name", text()}, {"status", words({"delivered", "failed", "pending"})}},
             {{"error", text()}});
  all["Deliveries"] = object({{"channels", list_of(named("Delivery"))}});
}

}  // namespace

Json components() {
  Json all;
  add_pool_components(all);
  add_change_components(all);
  add_activity_components(all);
  add_alert_components(all);
  all["Problem"] =
      object({{"type", text()}, {"title", text()}, {"status", count()}, {"detail", text()}},
             {{"field", text("The key or parameter at fault.")}});
  all["OpenApi"] = type("object");
  return all;
}

}  // namespace dynpool::api::schema
