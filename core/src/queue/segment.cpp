#include "queue/segment.hpp"

#include <span>

namespace dynpool::detail {

SegmentCache::~SegmentCache() {
  for (const Segment* segment : std::span{spare_}.first(spare_count_)) delete segment;
}

Segment& SegmentCache::take() {
  Lock lock{mutex_};
  Segment* const used = spare_count_ > 0 ? spare_[--spare_count_] : nullptr;
  lock.unlock();
  if (used == nullptr) return *new Segment;

  used->next.store(nullptr, std::memory_order_relaxed);
  used->removed = 0;
  used->holders.store(1, std::memory_order_relaxed);
  used->cell(0).ops.store(nullptr, std::memory_order_relaxed);
  return *used;
}

void SegmentCache::release(Segment& segment) noexcept {
  if (segment.holders.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  Lock lock{mutex_};
  if (spare_count_ < spare_.size()) {
    spare_[spare_count_++] = &segment;
  } else {
    lock.unlock();
    delete &segment;
  }
}

}  // namespace dynpool::detail
