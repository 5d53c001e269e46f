#include "changes/pool_record.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "changes/stored_date.hpp"

namespace dynpool::changes {
namespace {

using json::Json;
using json::Node;

constexpr std::array<std::pair<const char*, double Observation::*>, 14> observed_figures{{
    {"seconds", &Observation::seconds},
    {"submitted", &Observation::submitted},
    {"peakSubmitted", &Observation::peak_submitted},
    {"completed", &Observation::completed},
    {"completedError", &Observation::completed_error},
    {"rejected", &Observation::rejected},
    {"rejectedError", &Observation::rejected_error},
    {"wait", &Observation::wait},
    {"waitError", &Observation::wait_error},
    {"run", &Observation::run},
    {"threads", &Observation::threads},
    {"busy", &Observation::busy},
    {"queueCapacity", &Observation::queue_capacity},
    {"pressure", &Observation::pressure},
}};

Json stored_values(const json::SettingEdits& values) {
  Json object = Json::object();
  for (const auto& [field, value] : values) {
    object[field->name] = value ? json::to_json(*value) : Json{};
  }
  return object;
}

json::SettingEdits read_values(const Node& object) {
  json::SettingEdits values;
  for (const auto& [name, node] : object.members()) {
    if (const SettingField* field = find_setting(name)) {
      values[field] = node.is_null() ? std::nullopt : std::optional{json::read_value(*field, node)};
    }
  }
  return values;
}

Json stored_guard(const Guard& guard) {
  Json before = Json::object();
  for (const auto& [name, figure] : observed_figures) before[name] = guard.trial.before().*figure;
  return {{"version", guard.version},
          {"duration", format_duration(guard.trial.length())},
          {"before", std::move(before)}};
}

Guard read_guard(const Node& node) {
  Observation before;
  for (const auto& [name, figure] : observed_figures) {
    before.*figure = node.at("before").at(name).number();
  }
  const Duration length =
      std::clamp(node.at("duration").duration(), Trial::shortest, Trial::longest);
  return {.trial = Trial{before, length}, .version = node.at("version").integer(1)};
}

Json stored_overrides(const Standing& standing) {
  Json edits = Json::array();
  for (const Edit& edit : standing.overrides.edits()) {
    if (!edit.durable) continue;
    Json& stored = edits.emplace_back(Json{{"settings", stored_values(edit.values)}});
    if (edit.expiry) stored["expiresUnixMs"] = unix_ms(edit.expiry->date);
    if (edit.on_trial) stored["guard"] = stored_guard(*standing.guard);
  }
  return edits;
}

Standing read_standing(const Node& edits, Moment now) {
  Standing standing;
  for (const Node& stored : edits.items()) {
    Edit edit{.values = read_values(stored.at("settings"))};
    if (const auto expires = stored.find("expiresUnixMs")) {
      const Date date = read_date(*expires);
      edit.expiry = Expiry{.time = after(now.time, date - now.date), .date = date};
    }
    if (const auto guard = stored.find("guard")) {
      standing.guard = read_guard(*guard);
      edit.on_trial = true;
    }
    standing.overrides.push(std::move(edit));
  }
  return standing;
}

/// An entry stores only the settings that differ from those of `previous`.
Json stored_entry(const Journal::Entry& entry, const Journal::Entry* previous) {
  json::SettingEdits old_values;
  json::SettingEdits settings;
  json::SettingEdits overrides;
  for (const FieldChange& change : entry.record.changes) {
    old_values[change.field] = change.old_value;
  }
  for (const SettingField& field : setting_fields()) {
    const SettingValue value = field.get(entry.settings);
    if (previous == nullptr || field.get(previous->settings) != value) settings[&field] = value;
    if (const auto overridden = field.find(entry.overrides)) overrides[&field] = overridden;
  }
  Json stored = Json::object();
  stored["version"] = entry.record.version;
  stored["timeUnixMs"] = unix_ms(entry.record.time);
  stored["origin"] = to_string(entry.record.origin);
  stored["actor"] = entry.record.actor;
  stored["reason"] = entry.record.reason;
  stored["note"] = entry.record.note;
  stored["old"] = stored_values(old_values);
  stored["settings"] = stored_values(settings);
  stored["overrides"] = stored_values(overrides);
  return stored;
}

Layer read_layer(const Node& node) {
  std::array<std::string_view, layer_count> names;
  for (std::size_t i = 0; i < layer_count; ++i) names.at(i) = to_string(static_cast<Layer>(i));
  return static_cast<Layer>(node.choice(names));
}

Journal::Entry read_entry(const Node& stored, const Settings& previous) {
  // Leaves room to count on, and stays exact in every JSON reader.
  constexpr std::int64_t highest_version = std::int64_t{1} << 53;
  Journal::Entry entry{
      .record = {.version = stored.at("version").integer(1, highest_version),
                 .time = read_date(stored.at("timeUnixMs")),
                 .origin = read_layer(stored.at("origin"))},
      .settings = overlay(previous, json::with_edits({}, read_values(stored.at("settings")))),
      .overrides = json::with_edits({}, read_values(stored.at("overrides")))};
  entry.record.actor = stored.at("actor").text();
  entry.record.reason = stored.at("reason").text();
  entry.record.note = stored.at("note").text();
  for (const auto& [field, value] : read_values(stored.at("old"))) {
    if (value) entry.record.changes.push_back({field, *value, field->get(entry.settings)});
  }
  return entry;
}

}  // namespace

Json to_stored(const PoolRecord& record) {
  Json history = Json::array();
  const Journal::Entry* previous = nullptr;
  for (const Journal::Entry& entry : record.journal.entries()) {
    history.push_back(stored_entry(entry, std::exchange(previous, &entry)));
  }
  Json stored = Json::object();
  stored["overrides"] = stored_overrides(record.standing);
  stored["history"] = std::move(history);
  return stored;
}

PoolRecord from_stored(const Node& section, Moment now) {
  PoolRecord record{.standing = read_standing(section.at("overrides"), now)};
  Settings settings;
  for (const Node& stored : section.at("history").items()) {
    record.journal.add(read_entry(stored, settings));
    settings = record.journal.entries().back().settings;
  }
  return record;
}

}  // namespace dynpool::changes
