// The main() of every benchmark program, and its side of the protocol with the driver:
//
// With no arguments it lists its cases, a line for each:
//   ROW CONTENDER exact|noisy [FIGURE VERSUS FACTOR ALLOWANCE]...
// With the arguments ROW CONTENDER DIVISOR it runs one, and prints a line for each figure:
//   FIGURE VALUE

#include "harness/case.hpp"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <exception>
#include <iostream>
#include <stdexcept>

namespace dynpool::bench {
namespace {

std::int64_t work_divisor = 1;

std::chrono::nanoseconds process_cpu_time() {
  timespec time{};
  ::clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return std::chrono::seconds{time.tv_sec} + std::chrono::nanoseconds{time.tv_nsec};
}

void list_cases() {
  for (const Case& each : cases()) {
    std::cout << each.row << ' ' << each.contender << (each.exact ? " exact" : " noisy");
    for (const auto& [figure, versus, factor, allowance] : each.goals) {
      std::cout << ' ' << figure << ' ' << versus << ' ' << factor << ' ' << allowance;
    }
    std::cout << '\n';
  }
}

void run_case(const std::string& row, const std::string& contender) {
  const std::vector<Case> all = cases();
  const auto found = std::ranges::find_if(
      all, [&](const Case& each) { return each.row == row && each.contender == contender; });
  if (found == all.end()) throw std::invalid_argument{"no case " + row + " for " + contender};
  for (const auto& [figure, value] : found->measure()) std::cout << figure << ' ' << value << '\n';
}

}  // namespace

std::int64_t scaled(std::int64_t count) { return std::max<std::int64_t>(count / work_divisor, 1); }

Figures per_operation(std::int64_t operations, const std::function<void()>& work) {
  const auto each = [&](std::chrono::duration<double, std::nano> total) {
    return total.count() / static_cast<double>(operations);
  };
  const auto cpu_start = process_cpu_time();
  const auto start = std::chrono::steady_clock::now();
  work();
  const auto elapsed = std::chrono::steady_clock::now() - start;
  return {{"cpu", each(process_cpu_time() - cpu_start)}, {"time", each(elapsed)}};
}

}  // namespace dynpool::bench

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.empty()) {
    dynpool::bench::list_cases();
  } else if (arguments.size() == 3) {
    dynpool::bench::work_divisor = std::max(std::stoi(arguments[2]), 1);
    dynpool::bench::run_case(arguments[0], arguments[1]);
  } else {
    throw std::invalid_argument{"expected no arguments, or ROW CONTENDER DIVISOR"};
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
