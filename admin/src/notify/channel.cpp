#include "notify/channel.hpp"

#include <exception>
#include <utility>

#include "support/log.hpp"

namespace dynpool::notify {

Channel::Channel(std::string name, Pace pace, Sender send)
    : name_{std::move(name)},
      send_{std::move(send)},
      outbox_{std::move(pace)},
      thread_{"dynpool-notify", [this](const std::stop_token& stop) { run(stop); }} {}

DeliveryCounts Channel::counts() const {
  const std::lock_guard lock{mutex_};
  return outbox_.counts();
}

std::string Channel::last_error() const {
  const std::lock_guard lock{mutex_};
  return last_error_;
}

void Channel::push(Notice notice, std::function<void(const Outcome&)> report) {
  const std::lock_guard lock{mutex_};
  outbox_.push(std::move(notice), std::chrono::steady_clock::now(), std::move(report));
  changed_.notify_all();
}

void Channel::flush(TimePoint deadline) {
  std::unique_lock lock{mutex_};
  changed_.wait_until(lock, deadline, [&] { return !sending_ && outbox_.next_due() >= deadline; });
}

void Channel::run(const std::stop_token& stop) {
  while (std::optional<Parcel> parcel = next_parcel(stop)) {
    const Outcome outcome = attempt(*parcel, stop);
    if (stop.stop_requested()) return;
    const auto report = std::exchange(parcel->report, {});
    settle(std::move(*parcel), outcome);
    if (report) report(outcome);
  }
}

std::optional<Parcel> Channel::next_parcel(const std::stop_token& stop) {
  std::unique_lock lock{mutex_};
  while (!stop.stop_requested()) {
    std::optional<Parcel> parcel = outbox_.take(std::chrono::steady_clock::now());
    sending_ = parcel.has_value();
    if (parcel) return parcel;
    changed_.notify_all();
    const TimePoint due = outbox_.next_due();
    changed_.wait_until(lock, stop, due, [&] { return outbox_.next_due() != due; });
  }
  return std::nullopt;
}

Outcome Channel::attempt(const Parcel& parcel, const std::stop_token& stop) const {
  try {
    return send_(parcel.notices, stop);
  } catch (const std::exception& error) {
    return {Outcome::Kind::refused, error.what()};
  } catch (...) {
    return {Outcome::Kind::refused, "an exception of unknown type"};
  }
}

void Channel::settle(Parcel parcel, const Outcome& outcome) {
  const std::string subject = parcel.notices.front().name;
  const bool first_attempt = parcel.attempts == 0;
  std::unique_lock lock{mutex_};
  last_error_ = outcome.error;
  const bool again = outbox_.settle(std::move(parcel), outcome, std::chrono::steady_clock::now());
  lock.unlock();

  if (outcome.kind == Outcome::Kind::delivered) return;
  if (!again) {
    support::log_error("channel {} has given up on {}: {}", name_, subject, outcome.error);
  } else if (first_attempt) {
    support::log_warning("channel {} will try {} again: {}", name_, subject, outcome.error);
  }
}

}  // namespace dynpool::notify
