#include "support/simulation_loads.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace dynpool::simulation {

double Dice::between(double low, double high) {
  return low * std::pow(high / low, std::uniform_real_distribution{}(random_));
}

int Dice::one_of(int count) { return std::uniform_int_distribution{0, count - 1}(random_); }

Traffic Traffic::io_bound(Dice& dice, const Scope& scope, double fewest, double most) {
  Traffic load;
  load.world.run_time = dice.between(scope.shortest_run, scope.longest_run);
  load.world.shape = static_cast<Shape>(dice.one_of(3));
  load.world.cpus = 8;
  load.world.cpu_share = dice.one_of(2) * 0.005;
  load.demand = std::min(dice.between(fewest, most), scope.highest_rate * load.world.run_time);
  return load;
}

Traffic Traffic::cpu_bound(Dice& dice, const Scope& scope) {
  Traffic load = io_bound(dice, scope, 1, 16);
  load.world.cpu_share = 1;
  load.world.cpus = std::max(static_cast<int>(std::lround(load.demand)), 1);
  load.world.cpu_left = dice.one_of(2) == 0 ? 1 : dice.between(0.3, 0.7);
  load.demand = load.world.cpus * load.world.cpu_left;
  return load;
}

double Traffic::warm_up() const {
  return std::ceil(std::clamp(std::max(20 * world.run_time, 500 / rate()), 10.0, 600.0));
}

Rate steady(double rate) {
  return [rate](double) { return rate; };
}

Rate ramp(double low, double high, double time, double length) {
  return [=](double now) {
    if (now < time) return low;
    return now >= time + length ? high : std::lerp(low, high, (now - time) / length);
  };
}

Rate bursts(double low, double high, double period, double length) {
  return [=](double now) { return std::fmod(now, period) >= period - length ? high : low; };
}

Rate daily_wave(double peak, double day, double sharpness) {
  return [=](double now) {
    const double height = std::pow(std::abs(std::sin(std::numbers::pi * now / day)), sharpness);
    return std::lerp(peak / 20, peak, height);
  };
}

std::function<Downstream(double)> from_then(double time, Downstream after) {
  return [=](double now) { return now < time ? Downstream{} : after; };
}

}  // namespace dynpool::simulation
