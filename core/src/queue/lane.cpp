#include "queue/lane.hpp"

namespace dynpool::detail {

Lane::Lane(int priority, SegmentCache& cache)
    : priority_{priority}, cache_{cache}, tail_{&cache.take()}, head_{tail_} {}

Lane::~Lane() {
  while (head_ != nullptr) cache_.release(*std::exchange(head_, head_->next.load()));
}

void Lane::grow() {
  Segment& segment = cache_.take();
  segment.previous = tail_;
  segment.base = tail_->base + Segment::size;
  tail_->next.store(&segment);  // from here on, the head may free the old tail
  tail_ = &segment;
  tail_index_ = 0;
}

bool Lane::leave_head_segment() noexcept {
  Segment* const next = head_->next.load();
  if (next == nullptr) return false;
  cache_.release(*std::exchange(head_, next));
  head_index_ = 0;
  return true;
}

bool Lane::pop_after(std::int64_t spared, Claim& claim) noexcept {
  if (!resumed_.empty() || front() == nullptr) return pop(claim);
  int index = head_index_;
  for (Segment* segment = head_; segment != nullptr; segment = segment->next.load(), index = 0) {
    for (; index < Segment::size; ++index) {
      Cell& cell = segment->cells[static_cast<std::size_t>(index)];
      const TaskOps* const ops = cell.ops.load();
      if (ops == nullptr) return pop(claim);
      if (ops == &removed_mark || spared-- > 0) continue;
      remove_cell(*segment, cell, claim);
      return true;
    }
  }
  return pop(claim);
}

bool Lane::remove(Job& job, Claim& claim) noexcept {
  Ticket& ticket = job.ticket;
  if (ticket.place == Ticket::Place::resumed) {
    resumed_.remove(job);
    ticket.place = Ticket::Place::nowhere;
    claim.take(job);
    return true;
  }
  if (ticket.place != Ticket::Place::lane || ticket.position < head_->base + head_index_) {
    return false;
  }
  Segment& segment = *ticket.segment;
  remove_cell(segment, segment.cells[static_cast<std::size_t>(ticket.position - segment.base)],
              claim);
  return true;
}

void Lane::remove_cell(Segment& segment, Cell& cell, Claim& claim) noexcept {
  claim.take(cell.ops.exchange(&removed_mark), cell, segment, cache_);
  if (Job* const job = claim.job()) job->ticket.place = Ticket::Place::nowhere;
  ++segment.removed;
  if (&segment != head_) {
    unlink_if_all_removed(*segment.previous);  // it may have been the tail when it emptied
    unlink_if_all_removed(segment);
  }
  front();  // frees the head segment if only marks are left in it
}

void Lane::unlink_if_all_removed(Segment& segment) noexcept {
  if (segment.removed < Segment::size || &segment == head_ || &segment == tail_) return;
  Segment* const next = segment.next.load();
  segment.previous->next.store(next);
  next->previous = segment.previous;
  cache_.release(segment);
}

}  // namespace dynpool::detail
