#pragma once

#include <string>
#include <string_view>

namespace dynpool::fleet {

/// Where one service's keys are. A stored format, which docs/fleet.md describes.
class Keys {
 public:
  /// Follows a pool's key, so that one watch sees a canary end and its settings arrive as one.
  static constexpr std::string_view canary_suffix = "/canary";

  Keys(std::string_view prefix, std::string_view service) : root_{prefix} {
    if (!root_.ends_with('/')) root_ += '/';
    // A slash would put one service's keys among another's.
    for (const char c : service) root_ += c == '/' ? "%2F" : std::string{c};
    root_ += '/';
  }

  const std::string& root() const { return root_; }

  std::string pools() const { return root_ + "pools/"; }
  std::string pool(std::string_view name) const { return pools().append(name); }
  std::string canary(std::string_view name) const { return pool(name).append(canary_suffix); }
  std::string previous(std::string_view name) const { return (root_ + "previous/").append(name); }

  std::string instances() const { return root_ + "instances/"; }
  std::string instance(std::string_view name) const { return instances().append(name); }

 private:
  std::string root_;
};

}  // namespace dynpool::fleet
