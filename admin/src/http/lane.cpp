#include "http/lane.hpp"

#include <utility>

namespace dynpool::http {

Lane::Lane(const std::string& name, std::size_t capacity) : capacity_{capacity} {
  for (support::ServiceThread& thread : threads_) {
    thread = {name, [this](const std::stop_token& stop) {
                while (const std::function<void()> job = next_job(stop)) job();
              }};
  }
}

bool Lane::try_post(std::function<void()> job) {
  {
    const std::lock_guard lock{mutex_};
    if (jobs_.size() >= capacity_) return false;
    jobs_.push_back(std::move(job));
  }
  posted_.notify_all();
  return true;
}

std::function<void()> Lane::next_job(const std::stop_token& stop) {
  std::unique_lock lock{mutex_};
  posted_.wait(lock, stop, [this] { return !jobs_.empty(); });
  if (stop.stop_requested()) return {};
  std::function<void()> job = std::move(jobs_.front());
  jobs_.pop_front();
  return job;
}

}  // namespace dynpool::http
