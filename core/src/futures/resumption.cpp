#include "dynpool/detail/coroutine_jobs.hpp"
#include "futures/cascade.hpp"

namespace dynpool::detail {
namespace {

/// The job whose start() is under way on this thread, until it comes straight back.
thread_local const Resumption* being_started = nullptr;

bool came_straight_back(const Resumption* job) {
  if (being_started != job) return false;
  being_started = nullptr;
  return true;
}

}  // namespace

bool Resumption::start(const Ref<Job>& source) noexcept {
  const Resumption* const outer = std::exchange(being_started, this);
  if (source) {
    follow(source);
  } else {
    dispatch(Ref<Job>::share(this));
  }
  return std::exchange(being_started, outer) != nullptr;
}

void Resumption::source_settled(Ref<Job> self, Job& /*source*/) noexcept {
  dispatch(std::move(self));
}

void Resumption::invoke() {
  const std::coroutine_handle<> coroutine = std::exchange(coroutine_, nullptr);
  if (!came_straight_back(this)) coroutine.resume();
}

void Resumption::conclude(Ref<Job> self) noexcept {
  if (coroutine_) {
    const FreshCascade cascade;
    const ContextScope scope{bindings};
    invoke();
  }
  forget_context();
  settle(std::move(self));
}

}  // namespace dynpool::detail
