#pragma once

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "dynpool/duration.hpp"
#include "json/json.hpp"

namespace dynpool::json {

/// Readable JSON that breaks a rule. The message is the path, then the rule.
class Invalid : public std::invalid_argument {
 public:
  Invalid(std::string_view field, std::string_view rule);

  /// "alerts.channels[0].url"; empty for the document as a whole.
  std::string_view field() const noexcept { return {what(), field_size_}; }

 private:
  std::size_t field_size_;
};

/// A view of a value that knows its place in the document. Every getter checks the type and throws
/// Invalid; none quotes the value.
class Node {
 public:
  explicit Node(const Json& value, std::string path = {})
      : value_{&value}, path_{std::move(path)} {}
  explicit Node(Json&& value, std::string path = {}) = delete;

  /// Requires an object with no other keys than these.
  Node object(std::initializer_list<std::string_view> known) const;
  /// A member, unless it is absent or null.
  std::optional<Node> find(std::string_view key) const;
  /// A member that must be there.
  Node at(std::string_view key) const;
  std::vector<std::pair<std::string, Node>> members() const;
  std::vector<Node> items() const;

  std::string text() const;
  bool flag() const;
  std::int64_t integer(std::int64_t least = std::numeric_limits<std::int64_t>::min(),
                       std::int64_t most = std::numeric_limits<std::int64_t>::max()) const;
  double number() const;
  Duration duration() const;
  /// The index of the name that this string is.
  std::size_t choice(std::span<const std::string_view> names) const;

  bool is_null() const;
  const Json& value() const { return *value_; }
  const std::string& path() const { return path_; }

  /// Throws Invalid for this place: `fail("must not be empty")`.
  [[noreturn]] void fail(std::string_view rule) const;
  /// Throws Invalid for a member whose `key` is none of `known`.
  [[noreturn]] void fail_unknown(std::string_view key,
                                 std::span<const std::string_view> known) const;

 private:
  void require_object() const;
  std::string path_to(std::string_view key) const;

  const Json* value_;
  std::string path_;
};

}  // namespace dynpool::json
