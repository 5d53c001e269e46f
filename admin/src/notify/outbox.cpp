#include "notify/outbox.hpp"

#include <algorithm>

namespace dynpool::notify {

void FiringAlerts::note(const Notice& notice) {
  const std::pair key{notice.pool, notice.name};
  if (notice.kind == Notice::Kind::firing) by_pool_and_name_[key] = notice;
  if (notice.kind == Notice::Kind::resolved) by_pool_and_name_.erase(key);
}

std::vector<Notice> FiringAlerts::notices() const {
  std::vector<Notice> all;
  all.reserve(by_pool_and_name_.size());
  for (const auto& [key, notice] : by_pool_and_name_) all.push_back(notice);
  return all;
}

void Outbox::push(Notice notice, TimePoint now, std::function<void(const Outcome&)> report) {
  if (pace_.resend > Duration::zero()) {
    if (firing_.empty()) resend_at_ = now + pace_.resend;
    firing_.note(notice);
  }
  Parcel parcel{.notices = {std::move(notice)}, .report = std::move(report), .queued_at = now};
  std::deque<Parcel>& queue = queue_for(parcel);
  queue.push_back(std::move(parcel));
  drop_excess();
}

TimePoint Outbox::next_due() const {
  if (!alerts_.empty() || !changes_.empty()) return not_before_;
  return firing_.empty() ? TimePoint::max() : std::max(not_before_, resend_at_);
}

std::optional<Parcel> Outbox::take(TimePoint now) {
  if (now < not_before_) return std::nullopt;
  for (std::deque<Parcel>* queue : {&alerts_, &changes_}) {
    while (!queue->empty() && now - queue->front().queued_at > max_age) drop_first(*queue);
  }
  if (alerts_.empty() && !firing_.empty() && now >= resend_at_) {
    resend_at_ = now + pace_.resend;
    return Parcel{.notices = firing_.notices(), .queued_at = now};
  }
  std::deque<Parcel>& queue = alerts_.empty() ? changes_ : alerts_;
  if (queue.empty()) return std::nullopt;
  Parcel parcel = std::move(queue.front());
  queue.pop_front();
  return parcel;
}

bool Outbox::settle(Parcel parcel, const Outcome& outcome, TimePoint now) {
  record_attempt(now);
  if (outcome.kind == Outcome::Kind::delivered) {
    counts_.sent += parcel.notices.size();
    return false;
  }
  ++counts_.failed_attempts;
  if (outcome.kind == Outcome::Kind::refused || ++parcel.attempts == max_attempts) {
    counts_.dropped += parcel.notices.size();
    return false;
  }
  const Duration back_off = std::min(first_back_off * (1 << (parcel.attempts - 1)), max_back_off);
  not_before_ = std::max(not_before_, now + std::clamp(outcome.retry_after, back_off, max_age));
  std::deque<Parcel>& queue = queue_for(parcel);
  queue.push_front(std::move(parcel));
  drop_excess();
  return true;
}

std::deque<Parcel>& Outbox::queue_for(const Parcel& parcel) {
  return parcel.notices.front().kind == Notice::Kind::changed ? changes_ : alerts_;
}

void Outbox::drop_first(std::deque<Parcel>& queue) {
  counts_.dropped += queue.front().notices.size();
  queue.pop_front();
}

void Outbox::drop_excess() {
  if (alerts_.size() + changes_.size() > capacity)
    drop_first(changes_.empty() ? alerts_ : changes_);
}

void Outbox::record_attempt(TimePoint now) {
  attempts_.push_front(now);
  std::size_t needed = 0;
  for (const RateLimit& limit : pace_.limits) {
    needed = std::max(needed, limit.count);
    if (attempts_.size() >= limit.count) {
      not_before_ = std::max(not_before_, attempts_[limit.count - 1] + limit.window);
    }
  }
  if (attempts_.size() > needed) attempts_.pop_back();
}

}  // namespace dynpool::notify
