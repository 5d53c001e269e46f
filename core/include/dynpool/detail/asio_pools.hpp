#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>  // Before Asio, since Boost 1.74 forgets to include it.

#include <boost/asio/execution_context.hpp>

#include "dynpool/pool.hpp"

namespace dynpool::detail {

/// Holds, for an execution context, the pools that its executors post to.
///
/// Asio copies an executor many times for each handler, so a copy must not count a reference. Nor
/// may it dangle: a strand posts to its executor even after the pool has been destroyed. So
/// executors point to slots, which last as long as the context. The slot of a pool that nobody else
/// holds goes to the next pool, under a new number, which old executors do not have.
class AsioPools final : public boost::asio::execution_context::service {
  struct Slot {
    explicit Slot(PoolHandle first) : pool{std::move(first)} {}

    PoolHandle pool;
    /// The number in the high half, and the visits that are under way in the low.
    std::atomic<std::uint64_t> word{0};
  };
  static constexpr std::uint64_t one_number = std::uint64_t{1} << 32U;

 public:
  class Link {
   public:
    Link(Slot& slot, std::uint64_t number) : slot_{&slot}, number_{number} {}

    /// Returns `use(pool)`, or false if the pool is gone.
    template <class Use>
    bool visit(Use use) const {
      struct Visit {
        ~Visit() { --slot->word; }
        Slot* slot;
      } const under_way{slot_};
      return slot_->word++ / one_number == number_ && use(std::as_const(slot_->pool));
    }

    bool operator==(const Link&) const = default;

   private:
    Slot* slot_;
    std::uint64_t number_;
  };

  explicit AsioPools(boost::asio::execution_context& context) : service{context} {}

  /// How Asio finds the service.
  static inline boost::asio::execution_context::id id;

  Link link_to(PoolHandle pool) {
    const std::scoped_lock lock{mutex_};
    for (Slot& slot : slots_) {
      if (slot.pool == pool) return {slot, slot.word / one_number};
    }
    for (Slot& slot : slots_) {
      const std::uint64_t number = slot.word / one_number;
      std::uint64_t unvisited = number * one_number;
      if (engine_of(slot.pool).use_count() == 1 &&
          slot.word.compare_exchange_strong(unvisited, unvisited + one_number)) {
        std::swap(slot.pool, pool);  // the old one ends after the lock
        return {slot, number + 1};
      }
    }
    return {slots_.emplace_back(std::move(pool)), 0};
  }

 private:
  /// A pool's hooks may hold Asio objects, which must go while their own services are still there.
  void shutdown() override {
    for (Slot& slot : slots_) {
      slot.word += one_number;
      // The last handler can end, and the context with it, before its post has returned.
      while (slot.word % one_number != 0) std::this_thread::yield();
      slot.pool = PoolHandle{nullptr};
    }
  }

  std::mutex mutex_;
  std::deque<Slot> slots_;
};

}  // namespace dynpool::detail
