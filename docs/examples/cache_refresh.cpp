// Readers of a stale cache never wait: each takes the old value and asks for a refresh. One refresh
// at a time is enough, so the pool has one thread and no queue, and discards the other requests.

#include <atomic>
#include <iostream>
#include <latch>

#include <dynpool/pool.hpp>

int main() {
  std::atomic<int> price = 100;
  std::atomic<bool> stale = true;
  std::latch database_answers{1};

  const dynpool::Pool refresher{
      "price-refresh",
      {.max_pool_size = 1, .queue_capacity = 0, .rejection = dynpool::Rejection::discard}};

  const auto refresh = [&] {
    database_answers.wait();
    price = 105;
    stale = false;
    stale.notify_all();
  };
  const auto read_price = [&] {
    if (stale) refresher.post(refresh);
    return price.load();
  };

  int old_prices = 0;
  for (int i = 0; i < 1000; ++i) old_prices += read_price() == 100 ? 1 : 0;
  std::cout << old_prices << " readers got the old price while the database was busy\n";

  database_answers.count_down();
  stale.wait(true);
  std::cout << "The next reader gets " << read_price() << '\n';

  // Discarded is not the same as unseen: these counts are in the pool's metrics.
  const dynpool::Stats stats = refresher.stats();
  std::cout << stats.rejected << " of " << stats.submitted << " refreshes were discarded\n";
}
