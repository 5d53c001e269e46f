#pragma once

#include <optional>
#include <type_traits>
#include <utility>  // Before Asio, since Boost 1.74 forgets to include it.

#include <boost/asio/execution/blocking.hpp>
#include <boost/asio/execution/context.hpp>
#include <boost/asio/execution/outstanding_work.hpp>
#include <boost/asio/prefer.hpp>
#include <boost/asio/query.hpp>
#include <boost/asio/require.hpp>

#include "dynpool/detail/asio_pools.hpp"
#include "dynpool/pool.hpp"

namespace dynpool {
namespace detail {

namespace asio_execution = boost::asio::execution;

template <class Executor, class Handler>
void post_to(const Executor& executor, Handler handler) {
  boost::asio::require(executor, asio_execution::blocking_t::never).execute(std::move(handler));
}

/// A handler that goes to `fallback` if it is destroyed before it has run. That covers every way in
/// which a pool can lose a task.
template <class Fallback, class Handler>
class AsioTask {
 public:
  AsioTask(Fallback fallback, Handler handler)
      : fallback_{std::move(fallback)}, handler_{std::move(handler)} {}
  AsioTask(AsioTask&& other) noexcept(std::is_nothrow_move_constructible_v<Handler>)
      : fallback_{std::move(other.fallback_)}, handler_{std::move(other.handler_)} {
    other.handler_.reset();
  }
  AsioTask& operator=(AsioTask&&) = delete;

  ~AsioTask() {
    if (handler_) post_to(fallback_, take());
  }

  void operator()() { take()(); }

 private:
  Handler take() {
    Handler handler{*std::move(handler_)};
    handler_.reset();
    return handler;
  }

  Fallback fallback_;
  std::optional<Handler> handler_;
};

}  // namespace detail

/// A pool as a Boost.Asio executor: for post, dispatch, strands, bind_executor and I/O objects.
///
/// Asio cannot be told that a handler will not run, and a strand that loses one is stuck for good.
/// So a handler that the pool refuses or drops, whatever its policy, is counted there and then
/// posted to `fallback`. That is usually the executor of the program's io_context, which also
/// lends its timers and sockets, and whose run() does not return while the pool holds a handler.
/// The context must outlive the handlers and the executors: make it before the pool.
template <class Fallback>
class AsioExecutor {
  using Blocking = detail::asio_execution::blocking_t;
  using Work = detail::asio_execution::outstanding_work_t;

 public:
  AsioExecutor(const PoolHandle& pool, const Fallback& fallback)
      : AsioExecutor{pools_of(fallback).link_to(pool), fallback, Blocking::possibly} {
    // An io_context stops when its last work ends, even before run(). This is work until then.
    detail::post_to(fallback_, [] {});
  }

  template <class Function>
  void execute(Function&& function) const {
    std::decay_t<Function> handler(std::forward<Function>(function));
    if (blocking_ == Blocking::possibly && running_in_this_thread()) {
      std::move(handler)();
      return;
    }
    detail::AsioTask task{boost::asio::prefer(fallback_, Work::tracked), std::move(handler)};
    // If it is refused, its destructor sees to it.
    if (const auto pool = pool_.lock()) static_cast<void>(pool->try_post(std::move(task)));
  }

  bool running_in_this_thread() const {
    const std::optional<PoolHandle> pool = pool_.lock();
    return pool && pool->is_current();
  }

  // Asio's properties, for boost::asio::query, require and prefer.

  decltype(auto) query(detail::asio_execution::context_t context) const noexcept {
    return boost::asio::query(fallback_, context);
  }
  Blocking query(Blocking) const noexcept { return blocking_; }
  Work query(Work work) const noexcept { return boost::asio::query(fallback_, work); }

  AsioExecutor require(Blocking::possibly_t blocking) const { return with(fallback_, blocking); }
  AsioExecutor require(Blocking::never_t blocking) const { return with(fallback_, blocking); }
  auto require(Work::tracked_t work) const {
    return with(boost::asio::prefer(fallback_, work), blocking_);
  }
  auto require(Work::untracked_t work) const {
    return with(boost::asio::prefer(fallback_, work), blocking_);
  }

  bool operator==(const AsioExecutor& other) const noexcept {
    return pool_ == other.pool_ && fallback_ == other.fallback_ && blocking_ == other.blocking_;
  }

 private:
  template <class>
  friend class AsioExecutor;

  static detail::AsioPools& pools_of(const Fallback& fallback) {
    boost::asio::execution_context& context =
        boost::asio::query(fallback, detail::asio_execution::context);
    return boost::asio::use_service<detail::AsioPools>(context);
  }

  AsioExecutor(detail::AsioPools::Link pool, Fallback fallback, Blocking blocking)
      : pool_{pool}, fallback_{std::move(fallback)}, blocking_{blocking} {}

  template <class Other>
  AsioExecutor<Other> with(Other fallback, Blocking blocking) const {
    return {pool_, std::move(fallback), blocking};
  }

  detail::AsioPools::Link pool_;
  Fallback fallback_;
  Blocking blocking_;
};

}  // namespace dynpool
