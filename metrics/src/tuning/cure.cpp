#include "tuning/cure.hpp"

#include <algorithm>
#include <cmath>

#include "dynpool/tuner.hpp"
#include "tuning/dependency.hpp"
#include "wording.hpp"

namespace dynpool::tuning {
namespace {

using wording::counted;
using wording::percent;
using wording::roughly;

/// The threads suffice if the load needs less than this share of them.
constexpr double enough_threads = 0.85;
/// What advice sizes for. It is applied once, on a few seconds of evidence, so it is generous.
constexpr double advised_utilisation = 0.7;
constexpr double seconds_to_drain = 5;

/// One pool in one trouble, and the advice that each cause would call for.
class Case {
 public:
  Case(Samples samples, const Trouble& trouble, const Layers& layers, int cpus)
      : trouble_{trouble},
        layers_{layers},
        settings_{layers.effective},
        now_{samples.back()},
        load_{trouble.period},
        tasks_{latest(samples, load_.window.length, 100)},
        cpus_{cpus},
        lost_{lost_tasks(load_.window, settings_)} {}

  /// Whether the maximum would carry the mean load, at the pace at which tasks now run.
  bool max_suffices() const {
    const double held = tasks_.busy / tasks_.throughput;
    // The mean of the whole period would hide a load that has been rising.
    const Load lately{latest(
        trouble_.period, std::max<Duration>(load_.window.length / 4, std::chrono::seconds{10}))};
    return std::max(load_.arrival_rate, lately.arrival_rate) * held <
           enough_threads * static_cast<double>(settings_.max_pool_size - now_.long_running);
  }

  bool is_cpu_bound() const {
    return Load{trouble_.worst}.saturates_cpus(cpus_) ||
           tasks_.most_useful_threads(cpus_) <= now_.threads - now_.long_running;
  }

  bool queue_comes_first() const {
    return settings_.growth == Growth::queue_first && settings_.queue_capacity > 0 &&
           std::max<std::int64_t>(settings_.core_pool_size, 1) < settings_.max_pool_size;
  }

  bool max_is_hidden() const {
    return queue_comes_first() && lost_ == 0 &&
           (now_.threads < settings_.max_pool_size || max_suffices());
  }

  /// Only as long a queue as the threads work off before the wait becomes an alert.
  std::optional<Advice> longer_queue() const {
    if (lost_ == 0 || !max_suffices()) return std::nullopt;
    const double pace =
        static_cast<double>(settings_.max_pool_size) * tasks_.throughput / tasks_.busy;
    const std::int64_t longest =
        std::min(whole(pace * to_seconds(settings_.alerts.queue_wait_high.threshold)),
                 layers_.limits.max_queued);
    const std::int64_t capacity = std::min(2 * trouble_.backlog, longest);
    if (capacity < 2 * settings_.queue_capacity || capacity < 2) return std::nullopt;

    Advice advice{Diagnosis::queue_too_short,
                  evidence() + " The maximum of " + std::to_string(settings_.max_pool_size) +
                      " suffices on average, but bursts overflow the queue of " +
                      std::to_string(settings_.queue_capacity) + ".",
                  {.queue_capacity = capacity}};
    // A longer queue would otherwise put off the growth that absorbs part of each burst.
    if (settings_.core_pool_size < settings_.max_pool_size) grow_first(advice.change);
    return advice;
  }

  std::optional<Advice> refused_threads() const {
    const std::int64_t failures =
        now_.thread_start_failures - trouble_.period.front().thread_start_failures;
    if (failures == 0) return std::nullopt;
    return Advice{Diagnosis::too_few_threads,
                  symptom() + " The pool has " + counted(now_.threads, "thread") +
                      ", and more could not be started. No setting helps: check the process's "
                      "limits on threads and memory."};
  }

  Advice cpu_bound() const {
    const Load worst{trouble_.worst};
    return {
        Diagnosis::cpu_bound,
        symptom() + " Busy threads use " + percent(worst.on_cpu / cpus_) + " of the " +
            counted(cpus_, "CPU") + " allowed, and spend " +
            percent(worst.awaiting_cpu / std::max(worst.busy, 1e-9)) +
            " of their time waiting for one. No setting helps: it takes more CPU or less work."};
  }

  Advice held_by_keys() const {
    return {Diagnosis::healthy,
            symptom() +
                " Threads are idle meanwhile, as when tasks wait behind others of their "
                "key. The pool is not the limit, and no setting helps."};
  }

  Advice hidden_max() const {
    Advice advice{Diagnosis::queue_hides_max,
                  evidence() + " The pool has " + counted(now_.threads, "thread") +
                      ", and grows towards its maximum of " +
                      std::to_string(settings_.max_pool_size) + " only when " +
                      counted(settings_.queue_capacity, "task") + " are queued."};
    const std::int64_t threads = threads_needed();
    advice.change.core_pool_size = std::max(threads, settings_.core_pool_size);
    if (threads > settings_.max_pool_size) advice.change.max_pool_size = with_reserve(threads);
    grow_first(advice.change);
    return advice;
  }

  Advice too_few_threads() const {
    Advice advice{Diagnosis::too_few_threads,
                  evidence() + " The maximum is " + std::to_string(settings_.max_pool_size) +
                      (max_suffices() ? ", too few for the peaks." : ".")};
    const double at_least = 1.25 * static_cast<double>(settings_.max_pool_size);
    const std::int64_t threads = useful(std::max(threads_needed(), whole(at_least)));
    if (threads <= settings_.max_pool_size) {
      advice.explanation += " No setting helps: the limit set in code is " +
                            counted(layers_.limits.max_threads, "thread") + ".";
    } else if (!is_tuned(layers_)) {
      advice.change = {.core_pool_size = threads, .max_pool_size = with_reserve(threads)};
    } else if (settings_.max_pool_size >= settings_.auto_tune.max_threads) {
      advice.explanation += " The tuner has reached its upper bound.";
      advice.change.auto_tune.max_threads = with_reserve(threads);
    } else {
      advice.explanation += " The tuner is at work on it.";
    }
    return advice;
  }

 private:
  std::string symptom() const {
    if (lost_ > 0) {
      return "In the last " + roughly(load_.window.length) + ", " + std::to_string(lost_) + " of " +
             counted(load_.window.submitted, "task") + " found no room.";
    }
    const Sample& peak = *std::ranges::max_element(trouble_.worst, {}, &Sample::queued);
    const Duration wait = std::max(peak.oldest_queued, mean(Load{trouble_.worst}.window.wait));
    return "The queue reached " + counted(peak.queued, "task") + ", with waits of " +
           roughly(wait) + ".";
  }

  std::string evidence() const {
    return symptom() + " At " + counted(whole(load_.arrival_rate), "task") + " a second and " +
           roughly(as_duration(tasks_.run_time())) + " each, the load needs " +
           counted(whole(load_.arrival_rate * tasks_.run_time()), "thread") + ".";
  }

  /// Enough for the worst spell, and to work off what is queued.
  std::int64_t threads_needed() const {
    const double run_time = tasks_.run_time();
    const double demand =
        std::max(load_.arrival_rate, Load{trouble_.worst}.arrival_rate) * run_time;
    const double draining = static_cast<double>(now_.queued) * run_time / seconds_to_drain;
    const std::int64_t steady =
        threads_for(demand, run_time, tolerable_wait(settings_), layers_.limits.max_threads);
    return useful(
        std::max(steady, whole(demand / advised_utilisation + std::min(draining, demand))) +
        now_.long_running);
  }

  /// Chance peaks are relatively higher in a small pool.
  std::int64_t with_reserve(std::int64_t threads) const {
    return useful(std::max(2 * threads, threads + 16));
  }

  std::int64_t useful(std::int64_t threads) const {
    return std::min({threads, tasks_.most_useful_threads(cpus_) + now_.long_running,
                     layers_.limits.max_threads});
  }

  void grow_first(SettingsPatch& change) const {
    if (settings_.growth == Growth::queue_first) change.growth = Growth::threads_first;
  }

  const Trouble& trouble_;
  const Layers& layers_;
  const Settings& settings_;
  const Sample& now_;
  Load load_;
  /// Reaches further back than `load_` if it must, to see enough tasks end.
  Load tasks_;
  int cpus_;
  std::int64_t lost_;
};

}  // namespace

Advice cure(Samples samples, const Trouble& trouble, const Layers& layers, int cpus) {
  const Settings& settings = layers.effective;
  const Case pool{samples, trouble, layers, cpus};
  if (waits_beside_idle_threads(trouble.period, tolerable_wait(settings))) {
    return pool.held_by_keys();
  }
  if (auto advice = pool.refused_threads()) return *advice;
  if (auto advice = pool.longer_queue()) return *advice;
  if (pool.is_cpu_bound()) return pool.cpu_bound();
  if (auto advice = blame_dependency(samples, trouble, layers)) return *advice;
  if (pool.max_is_hidden()) return pool.hidden_max();
  return pool.too_few_threads();
}

}  // namespace dynpool::tuning
