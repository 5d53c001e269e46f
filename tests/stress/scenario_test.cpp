#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <ranges>
#include <set>

#include "stress/environment.hpp"
#include "stress/scenario.hpp"
#include "support/temp_dir.hpp"

namespace dynpool::test {
namespace {

auto scenario_seeds() {
  const auto count = static_cast<std::uint64_t>(from_environment("STRESS_SCENARIOS", 200));
  return std::views::iota(first_seed(), first_seed() + count);
}

/// The JDK's view after each step of each scenario.
std::vector<std::string> play_on_the_jdk(const std::vector<Scenario>& scenarios) {
  const TempDir folder;
  std::string script;
  for (const Scenario& scenario : scenarios) {
    for (const Step& step : scenario) script += to_string(step) + '\n';
    script += "end\n";
  }
  folder.write("script", script);
  folder.write("JdkPlayer.java", read_file(JDK_PLAYER));
  const std::string command = "cd '" + folder.path().string() +
                              "' && javac -Xlint:all -Werror JdkPlayer.java"
                              " && java -cp . JdkPlayer <script >views";
  EXPECT_EQ(std::system(command.c_str()), 0) << command;

  std::vector<std::string> views;
  std::ifstream file{folder.path() / "views"};
  for (std::string line; std::getline(file, line);) views.push_back(line);
  return views;
}

constexpr const char* loud_after_shutdown = "after shutdown, every policy throws";
constexpr const char* grows_at_once = "a higher maximum serves a full queue at once";
constexpr const char* frees_slot = "a cancelled task frees its slot at once";

/// Why the manual says that the two pools part at this step, if it does. It looks only at what
/// went before, not at what either pool makes of the step.
const char* documented_difference(const Scenario& so_far, const View& before) {
  const Step& step = so_far.back();
  const Settings& now = step.settings;
  const bool closed =
      std::ranges::any_of(so_far, [](const Step& past) { return past.verb >= Verb::shutdown; });
  if (step.verb == Verb::submit && closed && now.rejection != Rejection::abort) {
    return loud_after_shutdown;
  }
  if (step.verb == Verb::configure && so_far.size() > 1) {
    const bool raised = now.max_pool_size > so_far[so_far.size() - 2].settings.max_pool_size;
    const std::int64_t to_core = std::max(now.core_pool_size, before.threads);
    const std::int64_t to_max = std::min(now.max_pool_size, before.threads + before.queued);
    if (raised && before.queued == now.queue_capacity && to_max > to_core) return grows_at_once;
  }
  return step.verb == Verb::cancel ? frees_slot : nullptr;
}

/// A scenario up to its first documented difference, after which the pools cannot be compared.
struct Comparison {
  explicit Comparison(const Scenario& whole) : ours{play(whole)} {
    for (std::size_t index = 0; index < ours.size() && difference == nullptr; ++index) {
      steps.push_back(whole[index]);
      difference = documented_difference(steps, index > 0 ? ours[index - 1] : View{});
    }
  }

  std::vector<View> ours;
  Scenario steps;
  const char* difference = nullptr;
};

TEST(Scenarios, APoolDoesWhatTheReferenceModelDoes) {
  std::set<std::string> fates;
  for (const std::uint64_t seed : scenario_seeds()) {
    const Scenario scenario = random_scenario(seed, Features::all);
    const std::vector<View> views = play(scenario);
    ASSERT_EQ(views.size(), scenario.size()) << "STRESS_SEED=" << seed;
    fates.insert(views.back().fates.begin(), views.back().fates.end());
  }
  EXPECT_THAT(fates, testing::IsSupersetOf({"done", "failed", "signalled", "cancelled", "expired",
                                            "evicted", "caller_runs", "saturated", "!saturated",
                                            "no_thread", "!no_thread", "shutdown", "!shutdown"}));
}

TEST(Scenarios, TheJdkAgreesExceptWhereTheManualSaysSo) {
  std::vector<Comparison> comparisons;
  std::vector<Scenario> scripts;
  for (const std::uint64_t seed : scenario_seeds()) {
    scripts.push_back(
        comparisons.emplace_back(random_scenario(seed, Features::those_of_the_jdk)).steps);
    ASSERT_FALSE(HasFailure()) << "STRESS_SEED=" << seed;
  }
  const std::vector<std::string> theirs = play_on_the_jdk(scripts);

  std::size_t compared = 0;
  std::set<std::string> differences;
  for (const auto& [ours, steps, difference] : comparisons) {
    std::string story;
    for (std::size_t index = 0; index < steps.size(); ++index) {
      story += to_string(steps[index]) + '\n';
      ASSERT_LT(compared, theirs.size()) << story;
      if (difference != nullptr && index + 1 == steps.size()) {
        ASSERT_NE(to_string(ours[index]), theirs[compared++]) << story << difference;
        differences.insert(difference);
      } else {
        ASSERT_EQ(to_string(ours[index]), theirs[compared++]) << story;
      }
    }
  }
  EXPECT_THAT(differences,
              testing::UnorderedElementsAre(loud_after_shutdown, grows_at_once, frees_slot));
  std::cout << "Compared " << compared << " steps of " << comparisons.size() << " scenarios.\n";
}

}  // namespace
}  // namespace dynpool::test
