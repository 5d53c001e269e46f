#include "dynpool/setting_fields.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <type_traits>
#include <vector>

#include "dynpool/errors.hpp"

namespace dynpool {
namespace {

using namespace std::string_view_literals;

// In the order of the enumerators.
template <class Enum>
constexpr auto choice_names = nullptr;
template <>
constexpr std::array choice_names<Rejection>{"abort"sv,          "caller_runs"sv, "discard"sv,
                                             "discard_oldest"sv, "block"sv,       "custom"sv};
template <>
constexpr std::array choice_names<Growth>{"queue_first"sv, "threads_first"sv};
template <>
constexpr std::array choice_names<Ordering>{"fifo"sv, "priority"sv};

template <class T>
SettingValue erase_type(T value) {
  if constexpr (std::is_enum_v<T>) {
    const auto index = static_cast<std::size_t>(value);
    return Choice{index < choice_names<T>.size() ? choice_names<T>.at(index) : "?"sv};
  } else {
    return value;
  }
}

template <class T>
T restore_type(const SettingValue& value) {
  if constexpr (std::is_enum_v<T>) {
    const auto& names = choice_names<T>;
    return static_cast<T>(std::ranges::find(names, std::get<Choice>(value).name) - names.begin());
  } else {
    return std::get<T>(value);
  }
}

/// The field that `Access` picks from a Settings and from a SettingsPatch alike.
template <class Access>
SettingField describe(std::string_view name, Access /*access*/, std::string_view description,
                      std::int64_t minimum = 0, std::int64_t Limits::* ceiling = nullptr) {
  using T = std::remove_cvref_t<std::invoke_result_t<Access, Settings&>>;
  SettingField field{
      .name = std::string{name},
      .description = description,
      .type = static_cast<SettingField::Type>(erase_type(T{}).index()),
      .minimum = minimum,
      .ceiling = ceiling,
      .choices = {},
      .get = [](const Settings& settings) { return erase_type<T>(Access{}(settings)); },
      .set = [](Settings& settings,
                const SettingValue& value) { Access{}(settings) = restore_type<T>(value); },
      .find = [](const SettingsPatch& patch) -> std::optional<SettingValue> {
        const auto& slot = Access{}(patch);
        if (!slot) return std::nullopt;
        return erase_type<T>(*slot);
      },
      .put =
          [](SettingsPatch& patch, const std::optional<SettingValue>& value) {
            Access{}(patch).reset();
            if (value) Access{}(patch).emplace(restore_type<T>(*value));
          }};
  if constexpr (std::is_enum_v<T>) field.choices = choice_names<T>;
  return field;
}

// NOLINTNEXTLINE(*-macro-*): a member's path cannot be passed in any other way
#define DYNPOOL_MEMBER(path) [](auto& settings) -> auto& { return settings.path; }

template <class Rule>
void describe_alert(std::vector<SettingField>& fields, const std::string& name, Rule /*rule*/,
                    std::string_view threshold) {
  const std::string path = "alerts." + name;
  fields.insert(fields.end(),
                {describe(
                     path + ".enabled", [](auto& all) -> auto& { return Rule{}(all).enabled; },
                     "Whether this alert can fire."),
                 describe(
                     path + ".threshold", [](auto& all) -> auto& { return Rule{}(all).threshold; },
                     threshold, 1),
                 describe(
                     path + ".hold", [](auto& all) -> auto& { return Rule{}(all).hold; },
                     "How long the threshold must be passed before the alert fires."),
                 describe(
                     path + ".repeat", [](auto& all) -> auto& { return Rule{}(all).repeat; },
                     "How often a firing alert is announced again; 0s for never.")});
}

std::vector<SettingField> describe_all() {
  std::vector fields{
      describe("corePoolSize", DYNPOOL_MEMBER(core_pool_size), "Threads kept while idle.", 0,
               &Limits::max_threads),
      describe("maxPoolSize", DYNPOOL_MEMBER(max_pool_size), "The most threads.", 1,
               &Limits::max_threads),
      describe("queueCapacity", DYNPOOL_MEMBER(queue_capacity),
               "Tasks that may wait for a thread; 0 for direct hand-off.", 0, &Limits::max_queued),
      describe("keepAlive", DYNPOOL_MEMBER(keep_alive),
               "How long a thread beyond the core size stays when idle."),
      describe("allowCoreTimeout", DYNPOOL_MEMBER(allow_core_timeout),
               "Whether core threads also leave after keepAlive."),
      describe("rejection", DYNPOOL_MEMBER(rejection),
               "What happens to a task for which there is no room."),
      describe("growth", DYNPOOL_MEMBER(growth),
               "Whether the queue fills first, or the threads up to the maximum."),
      describe("blockTimeout", DYNPOOL_MEMBER(block_timeout),
               "How long the block policy waits for room."),
      describe("queueTimeout", DYNPOOL_MEMBER(queue_timeout),
               "A task that has waited this long is dropped; 0s for never."),
      describe("runTimeout", DYNPOOL_MEMBER(run_timeout),
               "A task that has run this long is asked to stop; 0s for never."),
      describe("ordering", DYNPOOL_MEMBER(ordering), "Whether the priorities of tasks count."),
      describe("timerCapacity", DYNPOOL_MEMBER(timer_capacity), "Timers that may be pending.", 0,
               &Limits::max_queued),
      describe("autoTune.enabled", DYNPOOL_MEMBER(auto_tune.enabled),
               "Whether the tuner sets the number of threads."),
      describe("autoTune.minThreads", DYNPOOL_MEMBER(auto_tune.min_threads),
               "The fewest threads that the tuner may set.", 1, &Limits::max_threads),
      describe("autoTune.maxThreads", DYNPOOL_MEMBER(auto_tune.max_threads),
               "The most threads that the tuner may set.", 1, &Limits::max_threads),
      describe("autoTune.targetWait", DYNPOOL_MEMBER(auto_tune.target_wait),
               "The time in the queue that the tuner aims to stay under.", 1)};
  describe_alert(fields, "queueSaturated", DYNPOOL_MEMBER(alerts.queue_saturated),
                 "Share of the queue's capacity in use.");
  describe_alert(fields, "queueWaitHigh", DYNPOOL_MEMBER(alerts.queue_wait_high),
                 "Time that tasks wait in the queue.");
  describe_alert(fields, "tasksRejected", DYNPOOL_MEMBER(alerts.tasks_rejected),
                 "Number of recent rejections.");
  describe_alert(fields, "threadsSaturated", DYNPOOL_MEMBER(alerts.threads_saturated),
                 "Share of the maximum threads that is busy.");
  describe_alert(fields, "tasksFailing", DYNPOOL_MEMBER(alerts.tasks_failing),
                 "Share of recent tasks that threw.");
  describe_alert(fields, "taskStuck", DYNPOOL_MEMBER(alerts.task_stuck),
                 "Time that one task has been running.");
  describe_alert(fields, "poolStalled", DYNPOOL_MEMBER(alerts.pool_stalled),
                 "Time for which work was queued and nothing finished.");
  return fields;
}

#undef DYNPOOL_MEMBER

/// The rule that `value` breaks, or nothing.
std::string broken_rule(const SettingField& field, const SettingValue& value,
                        const Limits& limits) {
  if (const auto* count = std::get_if<std::int64_t>(&value)) {
    if (*count < field.minimum) return "must be at least " + std::to_string(field.minimum);
    if (field.ceiling != nullptr && *count > limits.*field.ceiling) {
      return "must be at most " + std::to_string(limits.*field.ceiling) + " (a limit set in code)";
    }
  } else if (const auto* duration = std::get_if<Duration>(&value)) {
    if (duration->count() < field.minimum) {
      return field.minimum > 0 ? "must be more than 0s" : "must be at least 0s";
    }
  } else if (const auto* ratio = std::get_if<double>(&value)) {
    const bool in_range = *ratio > 0 && *ratio <= 1;
    if (!in_range) return "must be more than 0 and at most 1";
  } else if (const auto* choice = std::get_if<Choice>(&value)) {
    if (std::ranges::count(field.choices, choice->name) == 0) return "must be one of its choices";
  }
  return {};
}

}  // namespace

void SettingField::check(const SettingValue& value, const Limits& limits) const {
  const std::string rule = broken_rule(*this, value, limits);
  if (!rule.empty()) throw InvalidSettings{name, rule + ", but is " + to_string(value)};
}

std::span<const SettingField> setting_fields() {
  // Never destroyed: a global pool may be reconfigured while the process exits.
  static const auto* const fields = new std::vector{describe_all()};
  return *fields;
}

const SettingField* find_setting(std::string_view name) {
  const auto fields = setting_fields();
  const auto found = std::ranges::find(fields, name, &SettingField::name);
  return found == fields.end() ? nullptr : &*found;
}

std::string to_string(const SettingValue& value) {
  struct Writer {
    std::string operator()(std::int64_t count) const { return std::to_string(count); }
    std::string operator()(Duration duration) const { return format_duration(duration); }
    std::string operator()(bool flag) const { return flag ? "true" : "false"; }
    std::string operator()(Choice choice) const { return std::string{choice.name}; }
    std::string operator()(double ratio) const {
      std::array<char, 32> text{};
      return {text.data(), std::to_chars(text.data(), text.data() + text.size(), ratio).ptr};
    }
  };
  return std::visit(Writer{}, value);
}

Settings overlay(Settings base, const SettingsPatch& top) {
  for (const SettingField& field : setting_fields()) {
    if (const auto value = field.find(top)) field.set(base, *value);
  }
  return base;
}

SettingsPatch overlay(SettingsPatch base, const SettingsPatch& top) {
  for (const SettingField& field : setting_fields()) {
    if (const auto value = field.find(top)) field.put(base, value);
  }
  return base;
}

}  // namespace dynpool
