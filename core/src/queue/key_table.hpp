#pragma once

#include <cstdint>
#include <unordered_map>

#include "dynpool/detail/job.hpp"
#include "queue/list.hpp"
#include "queue/segment.hpp"

namespace dynpool::detail {

/// The keys that are taken, each by one job that is ready or running, and the jobs held behind
/// them. A key with no job has no entry. Not thread-safe.
class KeyTable {
 public:
  bool is_taken(std::uint64_t key) const noexcept { return chains_.contains(key); }
  /// May throw std::bad_alloc.
  void take(std::uint64_t key) { chains_.try_emplace(key); }

  /// Puts a job behind its key, which is taken.
  void hold(Job& job) noexcept {
    job.ticket.place = Ticket::Place::held;
    chain_of(job).append(job);
    by_age_.append(job);
  }
  void remove(Job& job) noexcept { remove(job, chain_of(job)); }

  /// Gives a key to the next job behind it, and returns that job. With none, the key is free.
  Job* pass_on(std::uint64_t key) noexcept {
    const auto entry = chains_.find(key);
    Job* const next = entry->second.first();
    if (next != nullptr) {
      remove(*next, entry->second);
      // The removal has just written to the job behind, so it is the one after that which is due.
      if (Job* const behind = entry->second.first()) prefetch_job(List<Job>::after(*behind));
    } else {
      chains_.erase(entry);
      if (chains_.empty() && chains_.bucket_count() > buckets_kept) Chains{}.swap(chains_);
    }
    return next;
  }

  std::int64_t held() const noexcept { return by_age_.size(); }
  /// Null if none is held.
  Job* oldest_held() const noexcept { return by_age_.first(); }

 private:
  using Chains = std::unordered_map<std::uint64_t, List<Job>>;
  static constexpr std::size_t buckets_kept = 2048;

  List<Job>& chain_of(const Job& job) noexcept { return chains_.find(*job.ticket.key)->second; }
  void remove(Job& job, List<Job>& chain) noexcept {
    job.ticket.place = Ticket::Place::nowhere;
    chain.remove(job);
    by_age_.remove(job);
  }

  Chains chains_;
  List<Job, ByAge> by_age_;
};

}  // namespace dynpool::detail
