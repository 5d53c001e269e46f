#pragma once

#include <optional>
#include <string>

namespace dynpool::detail {

/// The tightest CPU quota, in CPUs, of this process's cgroup (v1 or v2) and those above it.
/// `root` goes before every path that is read.
std::optional<double> cpu_quota(const std::string& root = "");

}  // namespace dynpool::detail
