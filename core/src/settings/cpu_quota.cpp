#include "settings/cpu_quota.hpp"

#include <sched.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <sstream>

#include "dynpool/settings.hpp"

namespace dynpool {
namespace detail {
namespace {

bool lists_cpu(const std::string& comma_separated) {
  return ("," + comma_separated + ",").find(",cpu,") != std::string::npos;
}

/// Our cgroup in the v2 hierarchy or in the v1 hierarchy that has the cpu controller.
std::string own_cgroup(const std::string& root, bool v2) {
  std::ifstream file{root + "/proc/self/cgroup"};
  std::string id;
  std::string controllers;
  std::string path;
  while (std::getline(file, id, ':') && std::getline(file, controllers, ':') &&
         std::getline(file, path)) {
    if (v2 ? controllers.empty() : lists_cpu(controllers)) return path;
  }
  return {};
}

/// No quota reads "max" in v2 and "-1" in v1.
std::optional<double> quota_in(const std::string& folder, bool v2) {
  double quota = 0;
  double period = 0;
  if (v2) {
    std::ifstream{folder + "/cpu.max"} >> quota >> period;
  } else {
    std::ifstream{folder + "/cpu.cfs_quota_us"} >> quota;
    std::ifstream{folder + "/cpu.cfs_period_us"} >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return quota / period;
}

}  // namespace

std::optional<double> cpu_quota(const std::string& root) {
  std::optional<double> tightest;
  std::ifstream mounts{root + "/proc/self/mountinfo"};
  for (std::string line; std::getline(mounts, line);) {
    // "id parent device subtree mount-point options... - type source super-options"
    std::istringstream fields{line};
    std::string skipped;
    std::string subtree;
    std::string mount_point;
    std::string type;
    std::string options;
    fields >> skipped >> skipped >> skipped >> subtree >> mount_point;
    while (fields >> skipped && skipped != "-") {
    }
    fields >> type >> skipped >> options;
    const bool v2 = type == "cgroup2";
    if (!v2 && (type != "cgroup" || !lists_cpu(options))) continue;

    // A container may have only its own subtree mounted.
    std::string path = own_cgroup(root, v2);
    if (subtree != "/") path = path.starts_with(subtree) ? path.substr(subtree.size()) : "";
    const std::string top = root + mount_point;
    for (;; path.resize(path.rfind('/'))) {
      if (const auto quota = quota_in(top + path, v2)) {
        tightest = std::min(*quota, tightest.value_or(*quota));
      }
      if (!path.starts_with('/')) break;
    }
  }
  return tightest;
}

}  // namespace detail

int usable_cpus() {
  std::array<cpu_set_t, 8> allowed{};  // 8,192 CPUs, the most that Linux supports
  sched_getaffinity(0, sizeof allowed, allowed.data());
  const double cpus = CPU_COUNT_S(sizeof allowed, allowed.data());
  return static_cast<int>(
      std::clamp(std::ceil(detail::cpu_quota().value_or(cpus)), 1.0, std::max(cpus, 1.0)));
}

}  // namespace dynpool
