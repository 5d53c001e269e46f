#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace dynpool::http {

/// Values by name. Headers that were received have their names in lower case.
using Fields = std::map<std::string, std::string, std::less<>>;

/// The value of a field, or "" if there is none.
inline std::string_view value_of(const Fields& fields, std::string_view name) {
  const auto found = fields.find(name);
  return found == fields.end() ? std::string_view{} : found->second;
}

struct Request {
  std::string method = "GET";
  /// Without the query. Neither it nor the query is percent-encoded.
  std::string path = "/";
  Fields query{};
  Fields headers{};
  std::string body{};
};

struct Response {
  int status = 200;
  std::string body{};
  std::string content_type = "application/json";
  Fields headers{};
};

}  // namespace dynpool::http
