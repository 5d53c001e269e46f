#include <algorithm>
#include <cmath>

#include "dynpool/guard.hpp"
#include "wording.hpp"

namespace dynpool {
namespace {

/// The two sides of a change, and the questions that a verdict asks of them.
class BeforeAndAfter {
 public:
  BeforeAndAfter(const Observation& before, const Observation& after, double sigmas)
      : before_{before}, after_{after}, sigmas_{sigmas} {}

  bool has_baseline() const { return before_.submitted * before_.seconds >= 10; }

  /// Fewer tasks complete, and not for want of work.
  bool throughput_fell() const {
    const bool work_was_there = after_.pressure >= 0.9 || after_.submitted >= before_.submitted ||
                                yield(after_) < 0.8 * yield(before_);
    return work_was_there && after_.completed < 0.8 * before_.completed &&
           beyond_noise(before_.completed - after_.completed, &Observation::completed_error);
  }

  bool throughput_rose() const {
    return after_.completed > 1.1 * before_.completed &&
           beyond_noise(after_.completed - before_.completed, &Observation::completed_error);
  }

  bool rejections_rose() const {
    return loss(after_) > 1.5 * loss(before_) + 0.02 &&
           beyond_noise(after_.rejected - before_.rejected, &Observation::rejected_error);
  }

  bool wait_rose() const {
    return after_.wait > 2 * before_.wait + std::max(0.010, before_.run / 2) &&
           beyond_noise(after_.wait - before_.wait, &Observation::wait_error);
  }

  bool load_rose() const {
    const double chance =
        std::sqrt(before_.submitted / before_.seconds + before_.submitted / after_.seconds);
    return after_.submitted > 1.25 * before_.submitted + 2 * chance;
  }

  bool bursts_grew() const {
    return after_.peak_submitted >
           1.5 * before_.peak_submitted + 3 * std::sqrt(before_.peak_submitted);
  }

  bool load_fell() const { return after_.submitted < before_.submitted / 2; }

  /// A little slower does not explain why fewer threads are at work.
  bool tasks_slowed() const {
    const double margin = after_.busy < 0.8 * before_.busy ? 2 : 1.2;
    return after_.run > margin * before_.run + 100e-6;
  }

  bool was_strained() const { return before_.pressure >= 0.9; }

  /// Whether the old settings would have struggled just as much. Near saturation, waits and
  /// rejections swing widely with no help from anyone.
  bool old_settings_would_struggle() const {
    const bool took_nothing_away =
        after_.threads >= 0.95 * before_.threads && after_.queue_capacity >= before_.queue_capacity;
    const double arrivals = took_nothing_away ? after_.peak_submitted : after_.submitted;
    return was_strained() ||
           arrivals * after_.run >= (took_nothing_away ? 0.8 : 0.95) * before_.threads;
  }

  /// As when a queue is shortened so that tasks fail fast.
  bool long_waits_ended() const { return before_.wait >= 0.5 && after_.wait < before_.wait / 2; }

  std::string throughput() const { return from_to(&Observation::completed, per_second); }
  std::string load() const { return from_to(&Observation::submitted, per_second); }
  std::string peak() const { return from_to(&Observation::peak_submitted, per_second); }
  std::string wait() const { return from_to(&Observation::wait, time); }
  std::string run() const { return from_to(&Observation::run, time); }
  std::string rejections() const {
    return "from " + wording::percent(loss(before_)) + " to " + wording::percent(loss(after_));
  }

 private:
  static double share(double part, double whole) {
    return whole > 0 ? std::min(part / whole, 1.0) : 0;
  }
  static double loss(const Observation& seen) { return share(seen.rejected, seen.submitted); }
  static double yield(const Observation& seen) {
    return 1 - share(seen.submitted - seen.completed, seen.submitted);
  }

  static std::string per_second(double rate) { return std::to_string(std::llround(rate)) + "/s"; }
  static std::string time(double seconds) {
    return wording::roughly(AnyDuration{std::chrono::duration<double>{seconds}});
  }

  bool beyond_noise(double difference, double Observation::* error) const {
    return difference > sigmas_ * std::hypot(before_.*error, after_.*error);
  }

  std::string from_to(double Observation::* figure, std::string (*spell)(double)) const {
    return "from " + spell(before_.*figure) + " to " + spell(after_.*figure);
  }

  Observation before_;
  Observation after_;
  double sigmas_;
};

Verdict cannot_tell(std::string explanation) {
  return {.outcome = Verdict::Outcome::inconclusive, .explanation = std::move(explanation)};
}

Verdict keep(std::string explanation) {
  return {.outcome = Verdict::Outcome::kept, .explanation = std::move(explanation)};
}

/// What got worse, as a clause; empty if nothing did.
std::string find_harm(const BeforeAndAfter& both) {
  if (both.rejections_rose()) return "Rejections rose " + both.rejections();
  if (both.throughput_fell()) return "Throughput fell " + both.throughput();
  if (both.wait_rose()) return "The mean wait rose " + both.wait();
  return "";
}

Verdict judge_harm(const BeforeAndAfter& both, const std::string& harm) {
  if (both.load_rose()) return cannot_tell(harm + ", but the load rose " + both.load() + ".");
  if (both.bursts_grew()) return cannot_tell(harm + ", but bursts grew " + both.peak() + ".");
  if (both.tasks_slowed()) {
    return cannot_tell(harm + ", but run time rose " + both.run() +
                       ", for which a dependency may be to blame as well as the change.");
  }
  if (!both.throughput_fell()) {
    // A backlog that drains shows its long waits only now.
    if (both.throughput_rose()) return keep("Throughput rose " + both.throughput() + ".");
    if (both.long_waits_ended()) {
      return cannot_tell(harm + ", but the mean wait fell " + both.wait() + ".");
    }
    if (both.old_settings_would_struggle()) {
      return cannot_tell(harm + ", but the old settings had no room for this load either.");
    }
  }
  return {.outcome = Verdict::Outcome::reverted,
          .explanation = harm + ", and the load does not explain it."};
}

}  // namespace

std::string_view to_string(Verdict::Outcome outcome) {
  switch (outcome) {
    case Verdict::Outcome::kept:
      return "kept";
    case Verdict::Outcome::reverted:
      return "reverted";
    case Verdict::Outcome::inconclusive:
      break;
  }
  return "inconclusive";
}

Verdict judge(const Observation& before, const Observation& after, double sigmas) {
  const BeforeAndAfter both{before, after, sigmas};
  if (!both.has_baseline() || after.seconds == 0) {
    return cannot_tell("Too few tasks came before the change to compare with.");
  }
  if (const std::string harm = find_harm(both); !harm.empty()) return judge_harm(both, harm);
  // Submitters that a strained pool held back come faster once it is cured.
  if (both.load_fell() || (both.load_rose() && !both.was_strained())) {
    return cannot_tell("Nothing got worse, but the load went " + both.load() + ".");
  }
  return keep("Nothing got clearly worse: rejections went " + both.rejections() +
              ", the mean wait " + both.wait() + " and throughput " + both.throughput() + ".");
}

}  // namespace dynpool
