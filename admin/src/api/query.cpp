#include "api/query.hpp"

#include "http/problem.hpp"

namespace dynpool::api {
namespace {

[[noreturn]] void refuse_parameter(std::string_view name, const std::string& rule) {
  throw http::Problem{400, std::string{name} + ' ' + rule, std::string{name}};
}

}  // namespace

std::optional<Duration> duration_parameter(const http::Call& call, std::string_view name,
                                           Duration least, Duration most) {
  if (!call.request.query.contains(name)) return std::nullopt;
  const auto value = parse_duration(http::value_of(call.request.query, name));
  if (!value || *value < least || *value > most) {
    refuse_parameter(name, "must be a duration such as 30s or 1m30s, from " +
                               format_duration(least) + " to " + format_duration(most));
  }
  return value;
}

std::optional<bool> flag_parameter(const http::Call& call, std::string_view name) {
  if (!call.request.query.contains(name)) return std::nullopt;
  const std::string_view value = http::value_of(call.request.query, name);
  if (value == "false") return false;
  if (value != "true" && !value.empty()) refuse_parameter(name, "must be true or false");
  return true;
}

std::string reason_parameter(const http::Call& call) {
  constexpr std::size_t longest = 500;
  const std::string_view reason = http::value_of(call.request.query, "reason");
  if (reason.size() > longest) {
    refuse_parameter("reason", "must be at most " + std::to_string(longest) + " bytes");
  }
  return std::string{reason};
}

}  // namespace dynpool::api
