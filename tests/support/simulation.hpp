#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <random>
#include <span>
#include <vector>

#include "dynpool/advice.hpp"
#include "dynpool/alerts.hpp"
#include "dynpool/tuner.hpp"

// A seeded discrete-event simulation of one pool, its CPUs and a service that its tasks call.
// Times are in seconds.
namespace dynpool::simulation {

inline constexpr double never = std::numeric_limits<double>::infinity();

enum class Shape : std::uint8_t {
  constant,
  exponential,
  heavy_tailed,  ///< Log-normal with sigma 1.25: one task in a hundred takes 8 times the mean.
};

/// The service that tasks wait for.
struct Downstream {
  /// Calls beyond this many share its capacity.
  double limit = never;
  /// Beyond the limit, its capacity shrinks by (limit / calls) to this power.
  double thrashing = 0;
  /// 0 makes it hang.
  double speed = 1;
};

struct World {
  /// Tasks a second, which arrive at random.
  std::function<double(double time)> arrival_rate{};
  /// The mean time that a task takes when nothing holds it up.
  double run_time = 0.1;
  Shape shape = Shape::exponential;
  /// The part of it that needs a CPU. For the rest, the task waits for the downstream.
  double cpu_share = 0;
  int cpus = 4;
  /// The part of those CPUs that a quota or other processes leave to the pool.
  double cpu_left = 1;
  std::function<Downstream(double time)> downstream = [](double) { return Downstream{}; };
};

/// Totals that only a simulation can know, at one sampling.
struct Moment {
  double time = 0;
  std::int64_t threads = 0;
  std::int64_t max_pool_size = 0;
  double thread_seconds = 0;
  std::int64_t started = 0;
  /// Started after more than the tuner's target wait.
  std::int64_t late = 0;
  /// Finished, having waited for a second at most.
  std::int64_t served = 0;
  std::int64_t rejected = 0;
  double oldest_queued = 0;
};

/// Samples the pool twice a second and runs its alerts and tuner, as a Controller does. A copy
/// meets the same tasks as the original, so that two courses of action can be compared.
class Simulation {
 public:
  static constexpr double sampling_interval = 0.5;

  Simulation(World world, const SettingsPatch& settings, std::uint64_t seed);

  /// Runs up to the first sampling at or after `time`.
  void run_until(double time);
  /// As an operator's PATCH.
  void patch(const SettingsPatch& change);
  void clear_overrides();

  Advice advice() const { return advise(history_, layers_, world_.cpus); }
  bool fires(Alert alert) const { return alerts_.status(alert).state == AlertState::firing; }
  const Settings& settings() const { return layers_.effective; }
  const World& world() const { return world_; }
  const History& history() const { return history_; }
  const Moment& now() const { return moments_.back(); }
  /// Those from `time` on.
  std::span<const Moment> since(double time) const;
  const std::vector<TunerStep>& steps() const { return steps_; }

 private:
  struct Task {
    double arrived = 0;
    double size = 0;
    double started = 0;
    /// The progress of its station at which it is done there.
    double done_at = 0;
  };

  /// Serves all its tasks at once, at one pace.
  struct Station {
    void add(Task task, double work);
    Task take();
    double time_to_next(double pace) const;

    /// A heap, the next to be done first.
    std::vector<Task> tasks;
    double progress = 0;
  };

  void run_slice(double end);
  void pass(double elapsed, double cpu_pace, double downstream_pace);
  void arrive();
  void start(Task task);
  void call_downstream(const Task& task);
  void finish(const Task& task);
  void start_queued();
  void retire_idle();
  void write(const LayerWrite& write);
  void sample();
  double draw_size();
  double draw_exponential();
  std::int64_t active() const { return std::ssize(cpu_.tasks) + std::ssize(downstream_.tasks); }
  std::int64_t threads() const { return active() + std::ssize(idle_since_); }

  World world_;
  std::mt19937_64 random_;
  double time_ = 0;
  /// The next task arrives when the arrival rate has added up to this.
  double until_arrival_ = draw_exponential();
  std::deque<Task> queue_;
  /// The thread that has been idle for longest comes first.
  std::deque<double> idle_since_;
  Station cpu_;
  Station downstream_;

  Layers layers_;
  Stats stats_;
  double cpu_wait_seconds_ = 0;
  /// The most active tasks in each sampling interval of the last minute.
  std::deque<std::int64_t> peaks_{0};
  Moment totals_;
  std::vector<Moment> moments_;
  History history_;
  AlertTracker alerts_{stats_};
  TunerState tuner_;
  std::vector<TunerStep> steps_;
};

}  // namespace dynpool::simulation
