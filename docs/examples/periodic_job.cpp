// A job sends the next report from an outbox every 50 ms. Its runs never overlap, and one that
// throws is reported and does not end the series.

#include <chrono>
#include <deque>
#include <iostream>
#include <latch>
#include <stdexcept>
#include <string>

#include <dynpool/pool.hpp>
#include <dynpool/presets.hpp>

using namespace std::chrono_literals;

namespace {

void send(const std::string& report) {
  static int attempts = 0;
  if (++attempts == 2) throw std::runtime_error{"the mail server is busy"};
  std::cout << "Sent " << report << '\n';
}

void log_failure(const dynpool::TaskInfo& task, const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const std::exception& error) {
    std::cout << task.name << " failed: " << error.what() << '\n';
  }
}

}  // namespace

int main() {
  std::deque<std::string> outbox{"sales", "stock", "returns"};
  std::latch unsent{std::ssize(outbox)};
  const dynpool::Pool jobs{"jobs", dynpool::presets::single(), {.on_error = log_failure}};

  const dynpool::Future<void> job = jobs.schedule_at_fixed_rate(50ms, {.name = "send-report"}, [&] {
    if (outbox.empty()) return;
    send(outbox.front());
    outbox.pop_front();
    unsent.count_down();
  });

  unsent.wait();
  job.cancel();
  job.wait();  // For a run that may be under way.
  std::cout << "The job has ended\n";
}
