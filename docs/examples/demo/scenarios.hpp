#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include <dynpool/settings.hpp>

namespace demo {

/// A pool and a load that lead to one diagnosis. Times count from the start of the program.
struct Scenario {
  /// The diagnosis.
  std::string name;
  std::string story;
  dynpool::SettingsPatch settings;
  /// Tasks a second.
  std::function<double(dynpool::Duration time)> rate;
  /// What a task that was submitted at `time` does.
  std::function<void(dynpool::Duration time, const std::stop_token&)> work;
  /// The body of a PATCH that ends the trouble, if the program is to print one.
  std::string cure{};
};

/// The first is the default.
std::vector<Scenario> scenarios();

/// The load on the second pool, which is well in every scenario.
Scenario emails();

}  // namespace demo
