#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "dynpool/duration.hpp"
#include "http/router.hpp"

// Query parameters. Each reader throws a 400 Problem that names the parameter.
namespace dynpool::api {

std::optional<Duration> duration_parameter(const http::Call& call, std::string_view name,
                                           Duration least, Duration most);

/// "true" or "false". The bare name, as in `?dryRun`, is true.
std::optional<bool> flag_parameter(const http::Call& call, std::string_view name);

/// `?reason=`, or "".
std::string reason_parameter(const http::Call& call);

}  // namespace dynpool::api
