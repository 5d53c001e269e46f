#pragma once

#include <string>
#include <vector>

#include "command.hpp"
#include "json/settings.hpp"

// Settings as they are typed: maxPoolSize=32.
namespace dynpool::cli {

inline const Parameter assignments_parameter{
    .name = "SETTING",
    .help = "NAME=VALUE, or NAME=null to take the value away",
    .required = true,
    .repeats = true};

/// Checks names and types, and leaves ranges to whoever knows the pool's limits. Throws Failure.
json::SettingEdits read_assignments(const std::vector<std::string>& words);

/// The words that read_assignments reads back, with spaces between them.
std::string write_assignments(const json::SettingEdits& edits);

/// The body of a PATCH.
std::string patch_body(const json::SettingEdits& edits);

/// For people: "true or false", "queue_first|threads_first".
std::string accepted_values(const SettingField& field);

}  // namespace dynpool::cli
