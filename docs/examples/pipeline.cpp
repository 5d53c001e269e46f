// A fast reader feeds two parsers, which feed one slow writer. Each stage blocks the one before it
// when its queue is full, so nothing is lost and memory stays flat however long the input is.

#include <algorithm>
#include <atomic>
#include <chrono>
#include <iostream>
#include <string>
#include <thread>

#include <dynpool/pool.hpp>

using namespace std::chrono_literals;

int main() {
  std::atomic<int> written = 0;
  int total = 0;  // Only the writer's one thread touches it.
  int furthest_ahead = 0;
  {
    // Pools drain as they are destroyed, last made first. So make the last stage first.
    const dynpool::Pool writer{
        "write", {.max_pool_size = 1, .queue_capacity = 8, .rejection = dynpool::Rejection::block}};
    const dynpool::Pool parsers{
        "parse", {.max_pool_size = 2, .queue_capacity = 8, .rejection = dynpool::Rejection::block}};

    const auto write = [&](int amount) {
      std::this_thread::sleep_for(100us);
      total += amount;
      ++written;
    };
    for (int lines = 1; lines <= 1000; ++lines) {
      parsers.post([&writer, write, line = std::to_string(lines)] {
        writer.post([write, amount = std::stoi(line)] { write(amount); });
      });
      furthest_ahead = std::max(furthest_ahead, lines - written);
    }
  }

  std::cout << "Wrote " << written << " records, " << total << " in total\n";
  // Three threads and two queues of eight hold 19 records.
  std::cout << "The reader " << (furthest_ahead <= 19 ? "was held back" : "ran away") << '\n';
}
