#include "command.hpp"

#include <charconv>

#include "json/json.hpp"

namespace dynpool::cli {
namespace {

Failure bad_value(std::string_view name, const char* expected, std::string_view given) {
  return {Exit::usage, std::string{name} + " takes " + expected + ", not " + json::quote(given)};
}

}  // namespace

std::vector<std::string> Arguments::all(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::vector<std::string>{} : found->second;
}

std::optional<std::string> Arguments::text(std::string_view name) const {
  return has(name) ? std::optional{all(name).back()} : std::nullopt;
}

std::optional<std::int64_t> Arguments::count(std::string_view name) const {
  const auto given = text(name);
  if (!given) return std::nullopt;
  std::int64_t number = 0;
  const char* last = given->data() + given->size();
  if (std::from_chars(given->data(), last, number).ptr != last || number < 1) {
    throw bad_value(name, "a whole number from 1 up", *given);
  }
  return number;
}

std::optional<Duration> Arguments::duration(std::string_view name) const {
  const auto given = text(name);
  if (!given) return std::nullopt;
  const auto parsed = parse_duration(*given);
  if (!parsed || *parsed == Duration::zero()) {
    throw bad_value(name, "a duration above zero, such as 30s, 10m or 1h30m", *given);
  }
  return parsed;
}

}  // namespace dynpool::cli
