#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

namespace dynpool::json {

/// Keeps keys in the order of writing, because people read the replies.
using Json = nlohmann::ordered_json;

/// Text that is not one unambiguous JSON document. The message names the line or the key, and
/// never quotes a value, which might be a secret.
class Unreadable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline constexpr std::size_t default_max_bytes = std::size_t{1} << 20;
inline constexpr std::size_t max_depth = 32;
inline constexpr std::size_t max_members = 10'000;

/// Reads one document. A BOM, CRLF and comments are fine; duplicate keys, NUL bytes and anything
/// past the limits are not. Throws Unreadable.
Json parse(std::string_view text, std::size_t max_bytes = default_max_bytes,
           std::size_t max_values = SIZE_MAX);

/// On one line. Bytes that are not UTF-8 are replaced.
std::string dump(const Json& value);

/// `text` as a JSON string, cut to a length that suits a message or a log line.
std::string quote(std::string_view text);

}  // namespace dynpool::json
