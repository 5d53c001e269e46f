#include "queue/lane.hpp"

#include <algorithm>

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
  for (int index = 1; index <= lookahead; ++index) prefetch_to_write(&segment.cell(index));
}

bool Lane::leave_head_segment() noexcept {
  Segment* const next = head_->next.load();
  if (next == nullptr) return false;
  cache_.release(*std::exchange(head_, next));
  head_index_ = 0;
  for (int index = 0; index <= lookahead; ++index) __builtin_prefetch(&next->cell(index));
  return true;
}

std::optional<Lane::Spot> Lane::skip(std::int64_t& count) noexcept {
  Job* job = resumed_.first();
  Segment* segment = head_;
  for (int index = head_index_;; count = std::max<std::int64_t>(count - 1, 0)) {
    Cell* const cell = unmarked_from(segment, index);
    const bool published = cell != nullptr && cell->ops.load() != nullptr;
    if (goes_before(job, published ? cell : nullptr)) {
      if (count == 0) return Spot{.queued = job->ticket.stamp, .resumed = job};
      job = List<Job>::after(*job);
    } else if (cell == nullptr) {
      return std::nullopt;
    } else if (published && count == 0) {
      return Spot{.queued = cell->payload.stamp, .segment = segment, .cell = cell};
    } else {
      ++index;
    }
  }
}

Cell* Lane::unmarked_from(Segment*& segment, int& index) const noexcept {
  while (segment != tail_ || index < tail_index_) {
    if (index == Segment::size) {
      segment = segment->next.load();
      index = 0;
    } else if (segment->cell(index).ops.load() == &removed_mark) {
      ++index;
    } else {
      return &segment->cell(index);
    }
  }
  return nullptr;
}

void Lane::remove(const Spot& spot, Claim& claim) noexcept {
  if (spot.resumed == nullptr) return remove_cell(*spot.segment, *spot.cell, claim);
  remove(*spot.resumed, claim);
}

bool Lane::remove(Job& job, Claim& claim) noexcept {
  Ticket& ticket = job.ticket;
  if (ticket.position < head_->base + head_index_) return false;
  if (Segment* const segment = ticket.segment) {
    remove_cell(*segment, segment->cell(static_cast<int>(ticket.position - segment->base)), claim);
  } else {
    resumed_.remove(job);
    ticket.position = -1;
    claim.take(job);
  }
  return true;
}

void Lane::visit_new_jobs(const std::function<void(Job&)>& visit) {
  const std::int64_t first = std::max(visited_, head_->base + head_index_);
  visited_ = tail_->base + tail_index_;
  Segment* segment = tail_;
  while (segment != head_ && segment->base > first) segment = segment->previous;
  for (; segment != nullptr; segment = segment->next.load()) {
    const std::int64_t end = std::min(segment->base + Segment::size, visited_);
    for (std::int64_t position = std::max(first, segment->base); position < end; ++position) {
      Cell& cell = segment->cell(static_cast<int>(position - segment->base));
      if (cell.ops.load() == &job_ops) visit(*body_at<Job*>(cell.payload.body.data()));
    }
  }
}

void Lane::remove_cell(Segment& segment, Cell& cell, Claim& claim) noexcept {
  claim.take(cell.ops.exchange(&removed_mark), cell, segment, cache_);
  if (Job* const job = claim.job()) job->ticket.position = -1;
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
