#pragma once

#include <cstdint>
#include <random>

#include "support/simulation.hpp"

// The loads of the simulation, drawn from a seed.
namespace dynpool::simulation {

/// Draws the particulars of one run.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_{seed} {}

  /// Evenly on a logarithmic scale.
  double between(double low, double high);
  /// From 0 to `count` - 1.
  int one_of(int count);
  std::uint64_t seed() { return random_(); }

 private:
  std::mt19937_64 random_;
};

/// How much of the range of loads to draw from. Events cost time, so tests take a narrow part.
struct Scope {
  double shortest_run = 100e-6;
  double longest_run = 5;
  /// Tasks that are too short to keep a pool busy at this rate get a smaller pool.
  double highest_rate = 50'000;
};

/// A world without arrivals, and a load for it.
struct Traffic {
  /// Tasks of any length and shape that hardly use a CPU, and would keep `fewest` to `most` threads
  /// busy.
  static Traffic io_bound(Dice& dice, const Scope& scope, double fewest, double most);
  /// Tasks that only compute, on 1 to 16 CPUs, which in half of all runs are partly taken.
  static Traffic cpu_bound(Dice& dice, const Scope& scope);

  /// The arrival rate that keeps `demand` threads busy.
  double rate() const { return demand / world.run_time; }
  /// Time enough for the pool to settle, and for some hundreds of tasks.
  double warm_up() const;

  World world;
  double demand = 0;
};

using Rate = std::function<double(double time)>;

Rate steady(double rate);
/// From `low` to `high` over `length`, beginning at `time`. A step has no length.
Rate ramp(double low, double high, double time, double length = 0);
/// `high` for the last `length` of each `period`.
Rate bursts(double low, double high, double period, double length);
/// A twentieth of `peak` at night, rising as sin^`sharpness` to one peak at midday.
Rate daily_wave(double peak, double day, double sharpness);

/// `after` from `time` on, and no limit before.
std::function<Downstream(double)> from_then(double time, Downstream after);

}  // namespace dynpool::simulation
