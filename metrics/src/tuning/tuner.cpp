// The tuner does not feel its way uphill, which is slow when tasks block. It works out the size
// from Little's law and goes there in one step. Only when tasks take longer than usual, so that
// the law's answer may be a dependency's ruin, does it fall back on the trials in search.cpp.

#include "dynpool/tuner.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "tuning/cure.hpp"
#include "tuning/search.hpp"
#include "tuning/usual.hpp"
#include "wording.hpp"

namespace dynpool {
namespace tuning {
namespace {

using namespace std::chrono_literals;

/// While a queue is worked off, the pool may have this many threads for each that the load needs.
constexpr double catch_up_factor = 1.33;
/// For when the law's answer has not proved enough.
constexpr double nudge_factor = 1.1;
/// In seconds, of which this share of the time that passes is forgiven.
constexpr double lateness_to_nudge = 1.2;
constexpr double tolerated_lateness = 0.02;
/// The least time between steps up, while no task is late.
constexpr Duration growth_delay = 2s;
/// The pool shrinks only when this share of it would have done, for the whole of a delay.
constexpr double shrink_below = 0.92;
constexpr Duration shrink_delay = 10s;
constexpr int most_regrets = 5;
/// How long the pool must keep up before growth counts as proven.
constexpr Duration proving_time = 5s;
constexpr Duration ceiling_time = 30s;
/// Until tasks have ended, they count as slow for this long, and then as hung.
constexpr Duration longest_first_run = 10s;

/// The highest rate of arrivals that any recent stretch shows beyond chance. It follows a rise at
/// once, without taking every cluster of arrivals for one.
double arrival_rate(Samples samples, Duration shortest) {
  double surest = -HUGE_VAL;
  double rate = 0;
  for (Duration length = std::clamp<Duration>(shortest, 400ms, 25s); length < 30s; length *= 2) {
    const Samples stretch = latest(samples, length);
    const double seconds = to_seconds(stretch.back().time - stretch.front().time);
    const auto arrivals = static_cast<double>(stretch.back().submitted - stretch.front().submitted);
    if (const double sure = (arrivals - 3 * std::sqrt(arrivals)) / seconds; sure > surest) {
      surest = sure;
      rate = (arrivals - std::sqrt(arrivals)) / seconds;
    }
  }
  return rate;
}

/// One decision for one pool. It updates the state that it is given.
class Round {
 public:
  Round(TunerState& state, Samples samples, const Layers& layers, int cpus)
      : state_{state},
        samples_{samples},
        bounds_{layers.effective.auto_tune},
        now_{samples.back()},
        size_{layers.effective.max_pool_size},
        elastic_{layers.effective.core_pool_size != size_},
        fresh_{std::array{*state.last_sample, now_}},
        recent_{latest(samples, 2s)},
        cpu_saturated_{recent_.saturates_cpus(cpus)},
        most_{std::min(Load{latest(samples, 2s, 10)}.most_useful_threads(cpus) + now_.long_running,
                       bounds_.max_threads)},
        late_{is_late(layers.effective)},
        slow_{is_slower_than(state.usual, samples)} {}

  std::optional<TunerStep> decide() {
    observe();
    auto step = choose();
    if (step) step->threads = bounded(step->threads);
    if (!step || (step->threads == size_ && !elastic_)) return std::nullopt;
    state_.steady_since = now_.time;
    state_.lateness = 0;
    restart_shrink_delay();
    return step;
  }

 private:
  bool is_late(const Settings& settings) const {
    const Duration wait = std::max(now_.oldest_queued, quantile(fresh_.window.wait, 0.99));
    return (wait > bounds_.target_wait || lost_tasks(fresh_.window, settings) > 0 ||
            now_.blocked_submitters > 0) &&
           !waits_beside_idle_threads(latest(samples_, 2s), bounds_.target_wait);
  }

  void observe() {
    if (now_.active > size_) state_.steady_since = now_.time;
    if (late_) state_.last_late = now_.time;
    state_.lateness = std::max(state_.lateness - tolerated_lateness * fresh_.seconds, 0.0);
    if (state_.ceiling > 0 && now_.time >= state_.ceiling_until && !slow_) {
      state_.ceiling += state_.ceiling / 2 + 1;
      state_.ceiling_until =
          after(now_.time, proving_time + as_duration(3 * run_time(state_.usual)));
    }
    const double spread = Load{latest(samples_, 30s, 1000)}.spread();
    if (!is_known(state_.usual) || (!slow_ && (!late_ || !is_sure(state_.usual)))) {
      state_.usual = learn(state_.usual, fresh_, spread);
    }
    const Samples well = since(samples_, std::max(state_.last_late, settled_at()));
    if (now_.time - well.front().time < proving_time) return;
    // Tasks that are slower, but with which a fixed size keeps up, are the new norm.
    if (state_.search && slow_) state_.usual = learn({}, Load{well}, spread);
    state_.search.reset();
    state_.grown_from = 0;
    state_.ceiling = 0;
  }

  std::optional<TunerStep> choose() {
    if (elastic_) {
      // From here on the core size is the maximum, so start from the threads that there are.
      return TunerStep{std::max<std::int64_t>(now_.threads, now_.core_pool_size),
                       "Taking over the pool at its present size."};
    }
    if (size_ != bounded(size_)) {
      state_.search.reset();
      return TunerStep{size_, "Keeping within the bounds of autoTune."};
    }
    if (cpu_saturated_ && late_) return relieve_cpus();
    if (!is_known(state_.usual)) return late_ ? explore() : shrink(whole(recent_.busy) * 2);
    const bool on_trial = state_.search && state_.search->from != 0;
    if (late_ && (slow_ || on_trial)) return feel_forward();
    if (on_trial) return std::nullopt;
    if (state_.search && state_.search->failures == 0 && !slow_) state_.search.reset();
    const std::int64_t wanted = wanted_threads();
    if (wanted <= size_) return late_ ? nudge() : shrink(wanted);
    restart_shrink_delay();
    if (slow_ || cpu_saturated_) return std::nullopt;
    if (!late_ && now_.time - state_.steady_since < growth_delay) return std::nullopt;
    // No more than can be busy by the next decision: slow tasks fill a pool gradually.
    const double coming = rate_ * fresh_.seconds;
    const std::int64_t usable = now_.active + now_.queued + whole(coming + 2 * std::sqrt(coming));
    return grow(std::min(wanted, usable), load_in_words());
  }

  std::optional<TunerStep> relieve_cpus() {
    restart_shrink_delay();

    if (static_cast<double>(most_) >= shrink_below * static_cast<double>(size_))
      return std::nullopt;
    return TunerStep{most_, "The CPUs are saturated, and further threads only wait for them."};
  }

  /// With every thread blocked and next to nothing finished, there is no run time to go by.
  std::optional<TunerStep> explore() {
    if (now_.oldest_active > longest_first_run) return feel_forward();
    const std::int64_t waiting = now_.queued + now_.blocked_submitters + fresh_.window.rejected;
    return grow(std::min(2 * size_, size_ + waiting),
                "Tasks are late, and too few have ended to tell how long they take.");
  }

  std::optional<TunerStep> feel_forward() {
    restart_shrink_delay();
    if (!state_.search) {
      state_.search = Search{};
      state_.steady_since = now_.time;
    }
    const Samples steady = since(samples_, settled_at());
    if (state_.grown_from == 0) return advance(*state_.search, steady, size_, most_);
    if (steady.size() < 2) return std::nullopt;

    const std::int64_t from = std::exchange(state_.grown_from, 0);
    const Load load{steady};
    const std::int64_t earned = whole(1.1 * load.throughput * run_time(state_.usual));
    const std::int64_t threads = std::min(std::max(earned + now_.long_running, from), size_);
    // The dependency's limit lies somewhere between the two sizes.
    state_.ceiling = whole(std::floor(std::sqrt(static_cast<double>(threads * size_))));
    state_.ceiling_until = now_.time + ceiling_time;
    return TunerStep{threads, "Growth made tasks slower, " +
                                  wording::roughly(as_duration(load.run_time())) + " in place of " +
                                  wording::roughly(as_duration(run_time(state_.usual))) +
                                  ": taking back what did not raise throughput."};
  }

  /// The law says that the size will do, yet tasks are late: bursts, or a run time that is off.
  std::optional<TunerStep> nudge() {
    restart_shrink_delay();
    const bool catching_up = fresh_.arrival_rate < 0.95 * fresh_.throughput;
    if (!catching_up && now_.time > settled_at()) state_.lateness += fresh_.seconds;
    if (state_.lateness < lateness_to_nudge) return std::nullopt;
    return grow(whole(nudge_factor * static_cast<double>(size_)),
                "Tasks wait for longer than " + format_duration(bounds_.target_wait) + ".");
  }

  std::optional<TunerStep> grow(std::int64_t threads, std::string reason) {
    threads = std::min({threads, most_, state_.ceiling > 0 ? state_.ceiling : most_});
    if (threads <= size_) return std::nullopt;
    if (state_.grown_from == 0) state_.grown_from = size_;
    if (const auto shrunk = std::exchange(state_.last_shrink, std::nullopt);
        late_ && shrunk && now_.time - *shrunk < 6 * delay()) {
      state_.regrets = std::min(state_.regrets + 1, most_regrets);
    }
    return TunerStep{threads, std::move(reason)};
  }

  std::optional<TunerStep> shrink(std::int64_t wanted) {
    wanted = std::min(wanted, most_);
    if (static_cast<double>(wanted) > shrink_below * static_cast<double>(size_)) {
      restart_shrink_delay();
      return std::nullopt;
    }
    state_.most_wanted = std::max(state_.most_wanted, wanted);
    if (now_.time - state_.spare_since < delay() || bounded(state_.most_wanted) == size_) {
      return std::nullopt;
    }
    const Duration spare = now_.time - state_.spare_since;
    if (state_.last_shrink) state_.regrets = std::max(state_.regrets - 1, 0);
    state_.last_shrink = now_.time;
    return TunerStep{state_.most_wanted, "For " + wording::roughly(spare) + ", " +
                                             wording::counted(state_.most_wanted, "thread") +
                                             " would have been enough."};
  }

  std::int64_t wanted_threads() const {
    const double usual = run_time(state_.usual);
    const double demand = slow_ ? std::max(rate_ * usual, recent_.busy) : rate_ * usual;
    const std::int64_t steady =
        threads_for(demand, usual, bounds_.target_wait, bounds_.max_threads);
    const double catching_up = std::min(demand + static_cast<double>(now_.queued) * usual,
                                        std::floor(catch_up_factor * demand));
    return std::max(steady, late_ ? whole(catching_up) : 0) + now_.long_running;
  }

  std::string load_in_words() const {
    const double usual = run_time(state_.usual);
    return wording::counted(whole(rate_), "task") + " a second, at " +
           wording::roughly(as_duration(usual)) + " each, keep " +
           wording::counted(whole(rate_ * usual), "thread") + " busy.";
  }

  /// When the tasks that were running at the last step have had time to end.
  TimePoint settled_at() const {
    const Duration run = as_duration(recent_run_time());
    return after(state_.steady_since, std::min<Duration>(run, longest_first_run));
  }

  double recent_run_time() const { return Load{latest(samples_, 2s, 10)}.run_time(); }

  Duration delay() const { return shrink_delay * (1 << state_.regrets); }

  void restart_shrink_delay() {
    state_.spare_since = now_.time;
    state_.most_wanted = 0;
  }

  std::int64_t bounded(std::int64_t threads) const {
    return std::min(std::max({threads, bounds_.min_threads, std::int64_t{1}}), bounds_.max_threads);
  }

  TunerState& state_;
  Samples samples_;
  const AutoTune& bounds_;
  const Sample& now_;
  std::int64_t size_;
  bool elastic_;
  /// Since the last decision.
  Load fresh_;
  Load recent_;

  bool cpu_saturated_;
  std::int64_t most_;
  bool late_;
  bool slow_;
  /// While tasks are not late there is time to average over several run times, as the pool does.
  double rate_ = arrival_rate(samples_, late_ ? 0s : as_duration(4 * run_time(state_.usual)));
};

}  // namespace
}  // namespace tuning

TunerDecision retune(const TunerState& state, const History& history, const Layers& layers,
                     int cpus) {
  const tuning::Samples samples = history.samples();
  if (samples.size() < 2) return {state};
  const Sample& now = samples.back();
  if (state.last_sample && now.time <= state.last_sample->time) return {state};

  TunerDecision decision{state};
  if (!state.last_sample || !tuning::is_tuned(layers)) {
    // Whatever was under way is void. A pool that was watched before brings its run times along.
    const tuning::Load past{samples};
    decision.state = {.steady_since = now.time,
                      .usual = state.last_sample ? state.usual : learn({}, past, past.spread()),
                      .spare_since = now.time};
  } else {
    decision.step = tuning::Round{decision.state, samples, layers, cpus}.decide();
  }
  decision.state.last_sample = now;
  return decision;
}

}  // namespace dynpool
