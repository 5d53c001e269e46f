// First, since Boost 1.74 forgets to include <utility>.
#include "executors/workloads/rows.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/strand.hpp>
#include <boost/asio/thread_pool.hpp>

namespace dynpool::bench {
namespace {

namespace asio = boost::asio;

class AsioPool {
 public:
  explicit AsioPool(Shape shape, int keys = 0) : pool_{static_cast<std::size_t>(shape.workers)} {
    for (int i = 0; i < keys; ++i) strands_.emplace_back(pool_.get_executor());
  }
  AsioPool(const AsioPool&) = delete;
  AsioPool& operator=(const AsioPool&) = delete;
  ~AsioPool() { pool_.join(); }

  template <class Task>
  void post(Task task) {
    asio::post(pool_, std::move(task));
  }

  template <class Task>
  void post(int key, Task task) {
    asio::post(strands_[static_cast<std::size_t>(key)], std::move(task));
  }

  template <class Task>
  asio::steady_timer after(std::chrono::milliseconds delay, Task task) {
    asio::steady_timer timer{pool_, delay};
    timer.async_wait([task](boost::system::error_code cancelled) {
      if (!cancelled) task();
    });
    return timer;
  }

 private:
  asio::thread_pool pool_;
  std::vector<asio::strand<asio::thread_pool::executor_type>> strands_;
};

}  // namespace

std::vector<Case> cases() {
  std::vector<Case> all;
  const Entries entries{all, "asio"};
  add_peer_rows<AsioPool>(entries);
  add_memory_rows<AsioPool>(entries);
  add_timer_rows<AsioPool>(entries);
  add_key_rows<AsioPool>(entries);
  return all;
}

}  // namespace dynpool::bench
