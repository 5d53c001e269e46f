#include "queue/timer_heap.hpp"

#include <algorithm>

#include "platform/cache.hpp"

namespace dynpool::detail {

void TimerHeap::push(Job& job, TimePoint due) {
  entries_.push_back({due, arrivals_++, &job});
  sift(entries_.size() - 1, entries_.back());
}

void TimerHeap::remove(Job& job) noexcept {
  const Entry last = entries_.back();
  entries_.pop_back();
  if (last.job != &job) sift(job.ticket.alarm_index, last);
  // The next removal will move this one.
  if (!entries_.empty()) prefetch_to_write(&entries_.back().job->ticket.alarm_index);

  constexpr std::size_t capacity_kept = 1024;
  if (entries_.capacity() > std::max(capacity_kept, 8 * entries_.size())) entries_.shrink_to_fit();
}

void TimerHeap::sift(std::size_t hole, Entry entry) noexcept {
  while (hole > 0 && entry < entries_[(hole - 1) / arity]) {
    put(hole, entries_[(hole - 1) / arity]);
    hole = (hole - 1) / arity;
  }
  while (hole * arity + 1 < entries_.size()) {
    const Entry* const children = &entries_[hole * arity + 1];
    const Entry* const least =
        std::min_element(children, children + std::min(arity, entries_.size() - hole * arity - 1));
    if (entry < *least) break;
    put(hole, *least);
    hole = static_cast<std::size_t>(least - entries_.data());
  }
  put(hole, entry);
}

void TimerHeap::put(std::size_t index, const Entry& entry) noexcept {
  entries_[index] = entry;
  entry.job->ticket.alarm_index = static_cast<std::uint32_t>(index);
}

}  // namespace dynpool::detail
