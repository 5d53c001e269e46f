#pragma once

#include <optional>
#include <string>

namespace dynpool::control {

/// `given` unless it is empty, else the variable unless that is empty, else `fallback`.
std::string text_option(const std::string& given, const char* variable, const char* fallback = "");

/// `given`, else the variable. Throws std::invalid_argument for what is not a port.
std::optional<int> port_option(std::optional<int> given, const char* variable);

std::string program_name();
std::string host_name();

}  // namespace dynpool::control
