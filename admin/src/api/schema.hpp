#pragma once

#include <initializer_list>
#include <span>
#include <string_view>
#include <utility>

#include "json/json.hpp"

// A short way to write JSON Schema.
namespace dynpool::api::schema {

using Properties = std::initializer_list<std::pair<const char*, json::Json>>;

/// `name` is a JSON type: "string", "integer", "number" or "boolean".
json::Json type(std::string_view name, std::string_view description = {});
json::Json duration(std::string_view description = {});
json::Json time();
json::Json one_of(std::span<const std::string_view> names);
/// One of the document's components.
json::Json named(std::string_view name);

json::Json list_of(json::Json item);
json::Json map_of(json::Json value, std::string_view description);
json::Json or_null(json::Json schema);
/// An object that has all of `required`, and may have any of `optional`.
json::Json object(Properties required, Properties optional = {});

/// All settings, from setting_fields().
json::Json settings();
/// Any subset of them, in any of the forms that a PATCH takes.
json::Json settings_patch();

/// The document's components, by name.
json::Json components();

}  // namespace dynpool::api::schema
