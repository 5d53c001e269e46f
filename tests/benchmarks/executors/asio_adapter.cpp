// asio::post through dynpool's executor, against Asio's own pool and the plain one.

#include "dynpool/asio.hpp"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/strand.hpp>
#include <boost/asio/thread_pool.hpp>

#include "executors/dynpool_adapter.hpp"
#include "executors/mutex_adapter.hpp"
#include "executors/workloads/rows.hpp"

namespace dynpool::bench {
namespace {

namespace asio = boost::asio;

struct AsioThreads {
  explicit AsioThreads(Shape shape) : pool{static_cast<std::size_t>(shape.workers)} {}
  auto executor() { return pool.get_executor(); }

  asio::thread_pool pool;
};

/// Like Asio's queue, this one has room for all, so no handler goes to the fallback.
struct DynpoolThreads {
  explicit DynpoolThreads(Shape shape) : pool{Shape{shape.workers, 10'000'000}} {}
  auto executor() { return AsioExecutor{pool, io.get_executor()}; }

  asio::io_context io;
  // As in a running server. Without it, the context would be stopped whenever the pool is empty.
  asio::executor_work_guard<asio::io_context::executor_type> serving{io.get_executor()};
  DynPool pool;
};

/// The least that Asio takes for an executor.
struct PlainThreads {
  struct Executor {
    template <class Function>
    void execute(Function function) const {
      if constexpr (std::copy_constructible<Function>) {
        threads->pool.post(std::move(function));
      } else {
        threads->pool.post([kept = std::make_shared<Function>(std::move(function))] { (*kept)(); });
      }
    }
    asio::execution_context& query(asio::execution::context_t) const { return threads->context; }
    static constexpr auto query(asio::execution::blocking_t) {
      return asio::execution::blocking_t::never;
    }
    bool operator==(const Executor&) const = default;

    PlainThreads* threads;
  };

  explicit PlainThreads(Shape shape) : pool{shape} {}
  Executor executor() { return {this}; }

  asio::execution_context context;
  Plain pool;
};

template <class Threads>
class PostingThrough {
  using Executor = decltype(std::declval<Threads&>().executor());

 public:
  explicit PostingThrough(Shape shape, int strands = 0) : threads_{shape} {
    for (int i = 0; i < strands; ++i) strands_.emplace_back(executor_);
  }

  void post(auto task) { asio::post(executor_, std::move(task)); }
  void post(int strand, auto task) {
    asio::post(strands_[static_cast<std::size_t>(strand)], std::move(task));
  }

 private:
  Threads threads_;
  Executor executor_ = threads_.executor();
  std::vector<asio::strand<Executor>> strands_;
};

template <class Threads>
void add_adapter_rows(const Entries& entries) {
  using Pool = PostingThrough<Threads>;
  entries.add("asio-adapter/post", variant::workload<Pool>, usual_goals());
  entries.add_sizes("asio-adapter/strands", post_to_lanes<Pool>, {4, 10'000});
}

}  // namespace

std::vector<Case> cases() {
  std::vector<Case> all;
  add_adapter_rows<DynpoolThreads>({all, "dynpool"});
  add_adapter_rows<AsioThreads>({all, "asio"});
  add_adapter_rows<PlainThreads>({all, "mutex"});
  return all;
}

}  // namespace dynpool::bench
