#include "assignments.hpp"

#include <spdlog/fmt/fmt.h>

#include <nlohmann/json.hpp>

namespace dynpool::cli {
namespace {

/// A shell eats quotes, so what is not JSON counts as a string.
json::Json typed_value(const SettingField* field, const std::string& text) {
  const bool duration = field != nullptr && field->type == SettingField::Type::duration;
  if (duration && text == "0") return text;
  try {
    return json::parse(text);
  } catch (const json::Unreadable&) {
    return text;
  }
}

void add_assignment(json::Json& settings, const std::string& word) {
  const std::size_t equals = word.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw Failure{Exit::usage, json::quote(word) + " is not NAME=VALUE, such as maxPoolSize=32"};
  }
  const std::string name = word.substr(0, equals);
  const std::string text = word.substr(equals + 1);
  if (settings.contains(name)) throw Failure{Exit::usage, name + " is given twice"};

  const SettingField* field = find_setting(name);
  const json::Json& value = settings[name] = typed_value(field, text);
  if (field == nullptr || value.is_null()) return;
  try {
    json::read_value(*field, json::Node{value});
  } catch (const json::Invalid&) {
    throw Failure{Exit::usage, fmt::format("{} cannot be {}; it takes {}", name, json::quote(text),
                                           accepted_values(*field))};
  }
}

}  // namespace

json::SettingEdits read_assignments(const std::vector<std::string>& words) {
  json::Json settings = json::Json::object();
  for (const std::string& word : words) add_assignment(settings, word);
  try {
    return json::read_edits(json::Node{settings});
  } catch (const json::Invalid& error) {
    throw Failure{Exit::usage, error.what()};
  }
}

std::string write_assignments(const json::SettingEdits& edits) {
  std::vector<std::string> words;
  for (const auto& [field, value] : edits) {
    words.push_back(field->name + '=' + (value ? to_string(*value) : "null"));
  }
  return fmt::format("{}", fmt::join(words, " "));
}

std::string patch_body(const json::SettingEdits& edits) {
  json::Json body = json::Json::object();
  for (const auto& [field, value] : edits) {
    body[field->name] = value ? json::to_json(*value) : json::Json{};
  }
  return json::dump(body);
}

std::string accepted_values(const SettingField& field) {
  switch (field.type) {
    case SettingField::Type::count:
      return fmt::format("a whole number from {}", field.minimum);
    case SettingField::Type::duration:
      return "a duration, as 250ms or 1m30s";
    case SettingField::Type::flag:
      return "true or false";
    case SettingField::Type::choice:
      return fmt::format("{}", fmt::join(field.choices, "|"));
    case SettingField::Type::ratio:
      break;
  }
  return "a number above 0, at most 1";
}

}  // namespace dynpool::cli
