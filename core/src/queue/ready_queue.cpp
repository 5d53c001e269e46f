#include "queue/ready_queue.hpp"

#include <algorithm>
#include <functional>

namespace dynpool::detail {

Lane& ReadyQueue::find_or_add(int priority) {
  const auto place = std::ranges::lower_bound(lanes_, priority, std::greater{}, &Lane::priority);
  if (place != lanes_.end() && (*place)->priority() == priority) return **place;
  auto lane = std::make_unique<Lane>(priority, cache_);
  const std::scoped_lock lock{head_mutex_};
  return **lanes_.insert(place, std::move(lane));
}

void ReadyQueue::resume(Job& job) noexcept {
  Lane& lane = find_or_add(job.ticket.level);
  ++pushed_;
  const std::scoped_lock lock{head_mutex_};
  lane.resume(job);
}

bool ReadyQueue::wake_at(std::int64_t mark) noexcept {
  const std::scoped_lock lock{head_mutex_};
  progress_.wake_mark.store(mark, std::memory_order_relaxed);
  return progress_.finished.load() < mark;
}

std::optional<Stamp> ReadyQueue::oldest() noexcept {
  const std::scoped_lock lock{head_mutex_};
  std::optional<Stamp> oldest;
  for (const auto& lane : lanes_) {
    if (const auto stamp = lane->oldest()) oldest = std::min(*stamp, oldest.value_or(*stamp));
  }
  return oldest;
}

bool ReadyQueue::pop_queued_by(Stamp latest, Claim& claim) noexcept {
  const std::scoped_lock lock{head_mutex_};
  for (const auto& lane : lanes_) {
    const auto stamp = lane->oldest();
    if (stamp && *stamp <= latest) return lane->pop(claim) && count_pop();
  }
  return false;
}

bool ReadyQueue::pop_least_urgent(Rank limit, std::int64_t backlog, Claim& claim) noexcept {
  const std::scoped_lock lock{head_mutex_};
  std::int64_t spared = pushed_ - popped() - backlog;
  if (spared < 0) return false;

  Lane* last = nullptr;
  Lane::Spot victim;
  for (const auto& lane : lanes_) {
    if (const auto spot = lane->skip(spared)) {
      last = lane.get();
      victim = *spot;
    }
  }
  if (last == nullptr || Rank{last->priority(), victim.queued} > limit) return false;
  last->remove(victim, claim);
  return count_pop();
}

void ReadyQueue::visit_new_jobs(const std::function<void(Job&)>& visit) {
  const std::scoped_lock lock{head_mutex_};
  for (const auto& lane : lanes_) lane->visit_new_jobs(visit);
}

bool ReadyQueue::remove(Job& job, Claim& claim) noexcept {
  if (job.ticket.place != Ticket::Place::ready) return false;
  Lane& lane = find_or_add(job.ticket.level);
  const std::scoped_lock lock{head_mutex_};
  return lane.remove(job, claim) && count_pop();
}

}  // namespace dynpool::detail
