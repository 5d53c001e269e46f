#include "json/settings.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

namespace dynpool::json {
namespace {

std::vector<const SettingField*> fields_under(std::string_view prefix) {
  std::vector<const SettingField*> fields;
  for (const SettingField& field : setting_fields()) {
    if (field.name.starts_with(prefix)) fields.push_back(&field);
  }
  return fields;
}

/// The keys that may follow `prefix`, with as many levels as the mistyped `key` has.
std::vector<std::string_view> keys_like(std::string_view prefix, std::string_view key) {
  const bool dotted = key.find('.') != std::string_view::npos;
  std::vector<std::string_view> keys;
  for (const SettingField* field : fields_under(prefix)) {
    std::string_view rest = std::string_view{field->name}.substr(prefix.size());
    if (!dotted) rest = rest.substr(0, rest.find('.'));
    if (keys.empty() || keys.back() != rest) keys.push_back(rest);
  }
  return keys;
}

void add_edit(SettingEdits& edits, const SettingField& field, const Node& node) {
  const auto value = node.is_null() ? std::nullopt : std::optional{read_value(field, node)};
  if (!edits.emplace(&field, value).second) node.fail("is given twice");
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the names of the settings
void read_group(SettingEdits& edits, const std::string& prefix, const Node& group) {
  for (const auto& [key, node] : group.members()) {
    if (const SettingField* field = find_setting(prefix + key)) {
      add_edit(edits, *field, node);
      continue;
    }
    const std::string inner = prefix + key + '.';
    const auto fields = fields_under(inner);
    if (fields.empty()) node.fail_unknown(key, keys_like(prefix, key));

    const SettingField* enabled = find_setting(inner + "enabled");
    if (node.is_null()) {
      for (const SettingField* field : fields) add_edit(edits, *field, node);
    } else if (enabled != nullptr && node.value().is_boolean()) {
      add_edit(edits, *enabled, node);
    } else {
      read_group(edits, inner, node);
    }
  }
}

void place(Json& root, std::string_view name, const SettingValue& value) {
  Json* group = &root;
  for (std::size_t dot = name.find('.'); dot != std::string_view::npos; dot = name.find('.')) {
    group = &(*group)[std::string{name.substr(0, dot)}];
    name.remove_prefix(dot + 1);
  }
  (*group)[std::string{name}] = to_json(value);
}

}  // namespace

SettingEdits read_edits(const Node& settings) {
  SettingEdits edits;
  read_group(edits, "", settings);
  const auto tuning = settings.find("autoTune");
  const bool bounds_given = with_edits({}, edits).auto_tune != AutoTunePatch{};
  if (bounds_given || (tuning && tuning->value().empty())) {
    edits.emplace(find_setting("autoTune.enabled"), true);
  }
  return edits;
}

SettingsPatch read_patch(const Node& settings) { return with_edits({}, read_edits(settings)); }

SettingsPatch with_edits(SettingsPatch patch, const SettingEdits& edits) {
  for (const auto& [field, value] : edits) field->put(patch, value);
  return patch;
}

SettingValue read_value(const SettingField& field, const Node& value) {
  switch (field.type) {
    case SettingField::Type::count:
      return value.integer();
    case SettingField::Type::duration:
      return value.duration();
    case SettingField::Type::flag:
      return value.flag();
    case SettingField::Type::choice:
      return Choice{field.choices[value.choice(field.choices)]};
    case SettingField::Type::ratio:
      break;
  }
  return value.number();
}

Json to_json(const SettingValue& value) {
  return std::visit(
      [&]<class T>(const T& held) -> Json {
        if constexpr (std::is_arithmetic_v<T>) {
          return held;
        } else {
          return to_string(value);
        }
      },
      value);
}

Json to_json(const Settings& settings) {
  Json root = Json::object();
  for (const SettingField& field : setting_fields()) place(root, field.name, field.get(settings));
  return root;
}

Json to_json(const SettingsPatch& patch) {
  Json root = Json::object();
  for (const SettingField& field : setting_fields()) {
    if (const auto value = field.find(patch)) place(root, field.name, *value);
  }
  return root;
}

}  // namespace dynpool::json
