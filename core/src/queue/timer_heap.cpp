#include "queue/timer_heap.hpp"

#include <algorithm>

#include "platform/cache.hpp"

namespace dynpool::detail {

TimerHeap::Entry TimerHeap::first() noexcept {
  while (sorted_ < entries_.size()) sort_one_in();
  return entries_.empty() ? Entry{} : entries_.front();
}

void TimerHeap::push(Job& job, TimePoint due) {
  entries_.emplace_back();
  put(entries_.size() - 1, {due, arrivals_++, &job});
  if (entries_.size() - sorted_ > most_unsorted) sort_one_in();
}

void TimerHeap::remove(Job& job) noexcept {
  std::size_t hole = job.ticket.alarm_index;
  if (hole < sorted_) {
    if (hole < --sorted_) sift(hole, entries_[sorted_]);
    hole = sorted_;
    // The next removal will move this one.
    if (sorted_ > 0) prefetch_to_write(&entries_[sorted_ - 1].job->ticket.alarm_index);
  }
  if (hole + 1 < entries_.size()) put(hole, entries_.back());
  entries_.pop_back();

  constexpr std::size_t capacity_kept = 1024;
  if (entries_.capacity() > std::max(capacity_kept, 8 * entries_.size())) entries_.shrink_to_fit();
}

void TimerHeap::sort_one_in() noexcept {
  const std::size_t hole = sorted_++;
  sift(hole, entries_[hole]);
}

void TimerHeap::sift(std::size_t hole, Entry entry) noexcept {
  while (hole > 0 && entry < entries_[(hole - 1) / arity]) {
    put(hole, entries_[(hole - 1) / arity]);
    hole = (hole - 1) / arity;
  }
  while (hole * arity + 1 < sorted_) {
    const Entry* const children = &entries_[hole * arity + 1];
    const Entry* const least =
        std::min_element(children, children + std::min(arity, sorted_ - hole * arity - 1));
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
