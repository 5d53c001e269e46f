// The tuner does not feel its way uphill, which is slow when tasks block. It works out the size
// from Little's law and goes there in one step. Only when tasks take longer than usual, so that
// the law's answer may be a dependency's ruin, does it fall back on the trials in search.hpp.

#include "dynpool/tuner.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "tuning/reading.hpp"
#include "tuning/search.hpp"
#include "tuning/surplus.hpp"
#include "wording.hpp"

namespace dynpool {
namespace tuning {
namespace {

using namespace std::chrono_literals;

/// The least time between small steps up while no task is late.
constexpr Duration growth_delay = 2s;
/// How long the pool must keep up before growth counts as proven.
constexpr Duration proving_time = 5s;
/// How long a thread that a chance peak started stays for the next one.
constexpr Duration idle_time = 5s;
constexpr Duration ceiling_time = 30s;
/// Until tasks have ended, they count as slow for this long, and then as hung.
constexpr Duration longest_first_run = 10s;
constexpr double nudge_factor = 1.1;
/// In seconds, of which a share of the time that passes is forgiven.
constexpr double lateness_to_nudge = 1.2;
constexpr double forgiven_lateness = 0.02;

/// One decision for one pool. It updates the state that it is given.
class Round {
 public:
  Round(TunerState& state, const Reading& pool) : state_{state}, pool_{pool}, now_{pool.now.time} {}

  std::optional<TunerStep> decide(const Layers& layers) {
    observe();
    auto step = take_over(layers);
    const bool taking_over = step.has_value();
    if (!taking_over) step = choose();
    if (step) step->threads = bounded(step->threads);
    if (step && step->threads == pool_.size && !taking_over) step.reset();

    if (step || !has_surplus_) {
      state_.surplus.since = now_;
      state_.surplus.most_wanted = 0;
    }
    if (step) {
      state_.steady_since = now_;
      state_.lateness = 0;
    }
    return step;
  }

 private:
  void observe() {
    if (pool_.now.active > pool_.size) state_.steady_since = now_;
    if (pool_.late) state_.last_late = now_;
    state_.lateness = std::max(state_.lateness - forgiven_lateness * pool_.fresh.seconds, 0.0);
    if (state_.ceiling > 0 && now_ >= state_.ceiling_until && !pool_.slow) {
      state_.ceiling = bounded(state_.ceiling * 3 / 2 + 1);
      state_.ceiling_until = after(now_ + proving_time, as_duration(3 * pool_.usual_run_time));
    }

    const double spread = Load{latest(pool_.samples, 30s, 1000)}.spread();
    if (!pool_.slow && (!pool_.late || !is_sure(state_.usual))) {
      state_.usual = learn(state_.usual, pool_.fresh, spread);
    }

    const Samples well = since(steady_samples(), state_.last_late);
    if (now_ - well.front().time < proving_time) return;
    // Slower tasks with which a fixed size has caught up are the new norm.
    if (state_.search && pool_.slow) state_.usual = learn({}, Load{well}, spread);
    state_.search.reset();
    // Threads that start within the maximum are growth too.
    const std::int64_t threads = latest(well, proving_time).front().threads;
    state_.grown_from = threads < pool_.size ? threads : 0;
    state_.ceiling = 0;
  }

  /// Sees to it that the maximum is the size which the pool reaches before tasks queue.
  std::optional<TunerStep> take_over(const Layers& layers) const {
    if (const SettingsPatch& own = layers[Layer::tuner]; own.max_pool_size) {
      if (own == tuned_settings(pool_.size, layers)) return std::nullopt;
      return TunerStep{pool_.size, "Following a change of the pool's settings."};
    }
    const std::int64_t core = layers.effective.core_pool_size;
    if (core == pool_.size) return std::nullopt;
    return TunerStep{std::max<std::int64_t>(pool_.now.threads, core),
                     "Taking over the pool at its present size."};
  }

  std::optional<TunerStep> choose() {
    if (pool_.size != bounded(pool_.size)) {
      state_.search.reset();
      state_.grown_from = 0;
      return TunerStep{pool_.size, "Keeping within the bounds of autoTune."};
    }
    if (pool_.late && pool_.cpus_saturated) return relieve_cpus();
    if (!is_known(state_.usual)) {
      return pool_.late ? explore() : shrink(2 * whole(pool_.recent.busy) + pool_.now.long_running);
    }
    const bool on_trial = state_.search && state_.search->from != 0;
    if (pool_.late && (pool_.slow || on_trial)) return feel_forward();
    if (on_trial) return std::nullopt;
    if (state_.search && state_.search->failures == 0 && !pool_.slow) state_.search.reset();
    return follow_load();
  }

  std::optional<TunerStep> follow_load() {
    const std::int64_t wanted = pool_.wanted_threads();
    if (wanted <= pool_.size) return pool_.late ? nudge() : shrink(wanted);
    if (pool_.slow || pool_.cpus_saturated) return std::nullopt;
    const bool urgent = pool_.late || is_clearly_fewer(pool_.size, wanted);
    if (!urgent && now_ - state_.steady_since < growth_delay) return std::nullopt;
    return grow(std::min(wanted, pool_.usable_threads()), pool_.load_in_words());
  }

  /// The law says that the size will do, yet tasks are late: bursts, or a run time that is off.
  std::optional<TunerStep> nudge() {
    const bool catching_up = pool_.fresh.arrival_rate < 0.95 * pool_.fresh.throughput;
    // One pause of the whole process is not to count as lasting lateness.
    if (!catching_up && now_ > settled_at())
      state_.lateness += std::min(pool_.fresh.seconds, lateness_to_nudge / 2);
    if (state_.lateness < lateness_to_nudge) return std::nullopt;
    return grow(whole(nudge_factor * static_cast<double>(pool_.size)),
                "Tasks wait for longer than " + format_duration(pool_.bounds.target_wait) + ".");
  }

  /// With every thread blocked and next to nothing finished, there is no run time to go by.
  std::optional<TunerStep> explore() {
    if (pool_.now.oldest_active > longest_first_run) return feel_forward();
    const std::int64_t waiting =
        pool_.now.queued + pool_.now.blocked_submitters + pool_.fresh.window.rejected;
    return grow(pool_.size + std::min(pool_.size, waiting),
                "Tasks are late, and too few have ended to tell how long they take.");
  }

  std::optional<TunerStep> feel_forward() {
    if (!state_.search) {
      state_.search = Search{};
      state_.steady_since = now_;
    }
    const Samples steady = steady_samples();
    if (steady.size() < 2) return std::nullopt;
    if (state_.grown_from != 0) return take_back(Load{steady});
    const std::int64_t plenty = whole(2 * pool_.arrival_rate * pool_.tasks.run_time()) + 1;
    return advance(*state_.search, steady, pool_.size,
                   std::min(plenty + pool_.now.long_running, pool_.most_threads));
  }

  /// Keeps of the last growth only the threads that the throughput would need at the usual pace.
  TunerStep take_back(const Load& load) {
    const std::int64_t from = std::exchange(state_.grown_from, 0);
    const std::int64_t earned =
        whole(1.1 * load.throughput * pool_.usual_run_time) + pool_.now.long_running;
    const std::int64_t threads = std::min(std::max(earned, from), pool_.size);
    // The dependency's limit lies somewhere between the two sizes.
    state_.ceiling = whole(std::floor(std::sqrt(static_cast<double>(threads * pool_.size))));
    state_.ceiling_until = now_ + ceiling_time;
    return {threads, "Tasks take longer than the usual " +
                         wording::roughly(as_duration(pool_.usual_run_time)) +
                         ": taking back the growth that did not raise throughput."};
  }

  std::optional<TunerStep> relieve_cpus() const {
    if (!is_clearly_fewer(pool_.most_threads, pool_.size)) return std::nullopt;
    return TunerStep{pool_.most_threads,
                     "The CPUs are saturated, and further threads only wait for them."};
  }

  std::optional<TunerStep> grow(std::int64_t threads, std::string reason) {
    threads = std::min(threads, pool_.most_threads);
    if (state_.ceiling > 0) threads = std::min(threads, state_.ceiling);
    if (threads <= pool_.size) return std::nullopt;
    if (state_.grown_from == 0) state_.grown_from = pool_.size;
    note_growth(state_.surplus, now_, pool_.late);
    return TunerStep{threads, std::move(reason)};
  }

  std::optional<TunerStep> shrink(std::int64_t wanted) {
    wanted = bounded(std::min(wanted, pool_.most_threads));
    has_surplus_ = is_clearly_fewer(wanted, pool_.size);
    return has_surplus_ ? note_surplus(state_.surplus, now_, wanted) : std::nullopt;
  }

  /// When the tasks that were running at the last step have had time to end.
  TimePoint settled_at() const {
    return after(state_.steady_since,
                 std::min(as_duration(pool_.tasks.run_time()), longest_first_run));
  }

  Samples steady_samples() const { return since(pool_.samples, settled_at()); }

  std::int64_t bounded(std::int64_t threads) const {
    return std::min(std::max({threads, pool_.bounds.min_threads, std::int64_t{1}}),
                    pool_.bounds.max_threads);
  }

  TunerState& state_;
  const Reading& pool_;
  TimePoint now_;
  bool has_surplus_ = false;
};

}  // namespace
}  // namespace tuning

bool is_tuned(const Layers& layers) {
  const SettingsPatch& overrides = layers[Layer::api];
  return layers.effective.auto_tune.enabled && !overrides.core_pool_size &&
         !overrides.max_pool_size;
}

SettingsPatch tuned_settings(std::int64_t threads, const Layers& layers) {
  // An operator's queue_first would keep the pool at its core size.
  const bool elastic = layers[Layer::api].growth != Growth::queue_first;
  return {.core_pool_size = elastic ? layers.effective.auto_tune.min_threads : threads,
          .max_pool_size = threads,
          .keep_alive = tuning::idle_time,
          .growth = Growth::threads_first};
}

TunerDecision retune(const TunerState& state, const History& history, const Layers& layers,
                     int cpus) {
  const tuning::Samples samples = history.samples();
  if (samples.size() < 2) return {state};
  const Sample& now = samples.back();
  if (state.last_sample && now.time <= state.last_sample->time) return {state};

  TunerDecision decision{state};
  if (state.last_sample && is_tuned(layers)) {
    const tuning::Reading pool{samples, state, layers.effective, cpus};
    decision.step = tuning::Round{decision.state, pool}.decide(layers);
  } else {
    // Whatever was under way is void. A pool that was watched before brings its run times along.
    const tuning::Load past{samples};
    decision.state = {.steady_since = now.time,
                      .usual = state.last_sample ? state.usual : learn({}, past, past.spread()),
                      .surplus = {.since = now.time}};
  }
  decision.state.last_sample = now;
  return decision;
}

}  // namespace dynpool
