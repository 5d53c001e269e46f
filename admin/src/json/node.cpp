#include "json/node.hpp"

#include <algorithm>
#include <cmath>

#include <spdlog/fmt/fmt.h>
#include <nlohmann/json.hpp>

#include "json/suggest.hpp"

namespace dynpool::json {

Invalid::Invalid(std::string_view field, std::string_view rule)
    : std::invalid_argument{fmt::format("{} {}", field.empty() ? "the document" : field, rule)},
      field_size_{field.size()} {}

Node Node::object(std::initializer_list<std::string_view> known) const {
  for (const auto& [key, member] : members()) {
    if (std::ranges::find(known, key) == known.end()) member.fail_unknown(key, known);
  }
  return *this;
}

std::optional<Node> Node::find(std::string_view key) const {
  require_object();
  const auto member = value_->find(std::string{key});
  if (member == value_->end() || member->is_null()) return std::nullopt;
  return Node{*member, path_to(key)};
}

Node Node::at(std::string_view key) const {
  if (auto member = find(key)) return *std::move(member);
  throw Invalid{path_to(key), "is required"};
}

std::vector<std::pair<std::string, Node>> Node::members() const {
  require_object();
  std::vector<std::pair<std::string, Node>> all;
  for (const auto& [key, member] : value_->get_ref<const Json::object_t&>()) {
    all.emplace_back(key, Node{member, path_to(key)});
  }
  return all;
}

std::vector<Node> Node::items() const {
  if (!value_->is_array()) fail("must be an array");
  std::vector<Node> all;
  for (const Json& item : *value_) all.emplace_back(item, fmt::format("{}[{}]", path_, all.size()));
  return all;
}

std::string Node::text() const {
  if (!value_->is_string()) fail("must be a string");
  return value_->get<std::string>();
}

bool Node::flag() const {
  if (!value_->is_boolean()) fail("must be true or false, without quotes");
  return value_->get<bool>();
}

std::int64_t Node::integer(std::int64_t least, std::int64_t most) const {
  if (!value_->is_number()) fail("must be a whole number, without quotes");
  // Generators write 32 as 32.0 and a million as 1e6; both are whole.
  const double rough = number();
  if (rough != std::trunc(rough)) fail("must be a whole number");
  if (std::abs(rough) >= 0x1p63) fail("is out of range");
  const auto exact = value_->get<std::int64_t>();
  if (exact < least) fail(fmt::format("must be at least {}", least));
  if (exact > most) fail(fmt::format("must be at most {}", most));
  return exact;
}

double Node::number() const {
  if (!value_->is_number()) fail("must be a number, without quotes");
  return value_->get<double>();
}

Duration Node::duration() const {
  if (value_->is_string()) {
    if (const auto parsed = parse_duration(text())) return *parsed;
  }
  fail(R"(must be a duration in whole units, such as "250ms", "30s" or "1m30s")");
}

std::size_t Node::choice(std::span<const std::string_view> names) const {
  const std::string name = value_->is_string() ? text() : "";
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    fail(fmt::format("must be one of {}{}", fmt::join(names, ", "), did_you_mean(name, names)));
  }
  return static_cast<std::size_t>(found - names.begin());
}

bool Node::is_null() const { return value_->is_null(); }

void Node::fail(std::string_view rule) const { throw Invalid{path_, rule}; }

void Node::fail_unknown(std::string_view key, std::span<const std::string_view> known) const {
  const std::string hint = did_you_mean(key, known);
  fail("is not a known key" +
       (hint.empty() ? fmt::format("; the keys are {}", fmt::join(known, ", ")) : hint));
}

void Node::require_object() const {
  if (!value_->is_object()) fail("must be an object");
}

std::string Node::path_to(std::string_view key) const {
  // A path ends up in logs, so a key that needs escaping keeps its quotes.
  const std::string quoted = quote(key);
  const bool plain = !key.empty() && std::string_view{quoted}.substr(1, quoted.size() - 2) == key;
  return fmt::format("{}{}{}", path_, path_.empty() ? "" : ".", plain ? key : quoted);
}

}  // namespace dynpool::json
