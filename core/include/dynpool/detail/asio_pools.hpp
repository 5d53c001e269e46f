#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>  // Before Asio, since Boost 1.74 forgets to include it.

#include <boost/asio/execution_context.hpp>

#include "dynpool/pool.hpp"

namespace dynpool::detail {

/// Knows, for an execution context, the pools that its executors post to.
///
/// Asio copies an executor many times for each handler, so a copy must not count a reference. Nor
/// may it dangle: a strand posts to its executor even after the pool has been destroyed. So
/// executors point to slots, which last as long as the context. The slot of a pool that is gone
/// goes to the next pool, under a new number, which old executors do not have.
class AsioPools final : public boost::asio::execution_context::service {
  struct Slot {
    explicit Slot(const std::shared_ptr<Engine>& first) : engine{first} {}

    /// Weak, since a pool's hooks may hold work or objects of this or another context.
    std::weak_ptr<Engine> engine;
    /// The number in the high half, and the threads that are reading `engine` in the low.
    std::atomic<std::uint64_t> word{0};
  };
  static constexpr std::uint64_t one_number = std::uint64_t{1} << 32U;

 public:
  class Link {
   public:
    Link(Slot& slot, std::uint64_t number) : slot_{&slot}, number_{number} {}

    /// The pool, unless it is gone.
    std::optional<PoolHandle> lock() const noexcept {
      std::shared_ptr<Engine> engine;
      if (slot_->word++ / one_number == number_) engine = slot_->engine.lock();
      --slot_->word;
      return engine ? std::optional{PoolHandle{std::move(engine)}} : std::nullopt;
    }

    bool operator==(const Link&) const = default;

   private:
    Slot* slot_;
    std::uint64_t number_;
  };

  explicit AsioPools(boost::asio::execution_context& context) : service{context} {}

  /// How Asio finds the service.
  static inline boost::asio::execution_context::id id;

  Link link_to(const PoolHandle& pool) {
    const std::shared_ptr<Engine>& engine = engine_of(pool);
    const std::scoped_lock lock{mutex_};
    for (Slot& slot : slots_) {
      const bool same = !slot.engine.owner_before(engine) && !engine.owner_before(slot.engine);
      if (same) return {slot, slot.word / one_number};
    }
    for (Slot& slot : slots_) {
      const std::uint64_t number = slot.word / one_number;
      std::uint64_t unread = number * one_number;
      if (slot.engine.expired() && slot.word.compare_exchange_strong(unread, unread + one_number)) {
        slot.engine = engine;
        return {slot, number + 1};
      }
    }
    return {slots_.emplace_back(engine), 0};
  }

 private:
  void shutdown() override {}

  std::mutex mutex_;
  std::deque<Slot> slots_;
};

}  // namespace dynpool::detail
