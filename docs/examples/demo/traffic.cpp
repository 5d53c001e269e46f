#include "traffic.hpp"

#include <stdexcept>
#include <utility>

namespace demo {

Traffic::Traffic(std::string pool, Scenario scenario, std::vector<std::string> task_names)
    : scenario_{std::move(scenario)},
      task_names_{std::move(task_names)},
      // Failures show in the metrics. On the terminal they would bury the alerts.
      pool_{std::move(pool),
            scenario_.settings,
            {.on_error = [](const dynpool::TaskInfo&, const std::exception_ptr&) {}}} {}

Traffic::~Traffic() { pool_.shutdown_now(); }

void Traffic::arrive(dynpool::Duration time, dynpool::Duration length) {
  due_ += scenario_.rate(time) * dynpool::to_seconds(length);
  while (due_ >= 1) {
    --due_;
    const std::size_t number = ++submitted_;
    try {
      pool_.post({.name = task_names_[number % task_names_.size()]},
                 [this, time, number](const std::stop_token& stop) {
                   scenario_.work(time, stop);
                   if (number % 50 == 2) throw std::runtime_error{"the request was declined"};
                 });
    } catch (const dynpool::Rejected&) {
      // A real service would answer 503. The pool has counted it.
    }
  }
}

}  // namespace demo
