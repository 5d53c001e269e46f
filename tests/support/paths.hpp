#pragma once

#include <string>
#include <string_view>

namespace dynpool::test {

/// The full path of a file in the source tree, such as "docs/runbook.md".
std::string source_path(std::string_view relative);

/// The full path of a program of this build: "dynpool-demo" or "dynpoolctl".
std::string program_path(std::string_view name);

}  // namespace dynpool::test
