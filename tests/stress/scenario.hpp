#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "dynpool/settings.hpp"

// A scenario is a list of steps. Its tasks run until a step ends them, and its clock moves only by
// steps, so after each step a pool comes to rest in one state that can be told in advance.

namespace dynpool::test {

enum class Verb : std::uint8_t {
  configure,
  submit,
  schedule,
  finish,
  fail,
  cancel,
  /// Moves the clock to the task's deadline, or to the time for which it is scheduled.
  reach,
  prestart,
  /// Makes thread starts fail, or work again.
  toggle_starts,
  shutdown,
  shutdown_now,
};

struct Step {
  Verb verb;
  /// The task that is meant, by order of submission.
  std::size_t task = 0;
  /// In force after the step. The keep-alive is zero or for ever; the block timeout is zero.
  Settings settings{};

  // For a new task.
  int priority = 0;
  bool keyed = false;
  bool has_deadline = false;
};

/// One line of words, for people and for JdkPlayer.java.
std::string to_string(const Step& step);

/// What can be seen of a pool at rest.
struct View {
  std::int64_t threads = 0;
  std::int64_t largest = 0;
  std::int64_t active = 0;
  std::int64_t queued = 0;
  std::int64_t ran = 0;
  /// Rejected or dropped.
  std::int64_t lost = 0;
  bool terminated = false;
  /// For each task: waiting, running, signalled, done, failed or a Reason. A refusal that was
  /// thrown to the submitter has a "!" in front.
  std::vector<std::string> fates{};

  bool operator==(const View&) const = default;
};

/// One line, as JdkPlayer.java writes it.
std::string to_string(const View& view);

/// The first step, a `configure`, makes the pool.
using Scenario = std::vector<Step>;

enum class Features : bool { those_of_the_jdk, all };

Scenario random_scenario(std::uint64_t seed, Features features);

/// Plays a scenario on a real pool, and returns the view after each step. After each it waits for
/// the pool to agree with the Reference; if it never does, the test fails and the list ends there.
std::vector<View> play(const Scenario& scenario);

}  // namespace dynpool::test
