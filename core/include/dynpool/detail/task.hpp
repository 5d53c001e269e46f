#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include "dynpool/detail/result.hpp"

namespace dynpool::detail {

/// How to use a callable of a forgotten type. Null stands for the trivial operation.
struct TaskOps {
  void (*invoke)(void* body);
  void (*relocate)(void* from, void* to) noexcept;
  void (*destroy)(void* body) noexcept;
};

/// With a TaskOps pointer, one cache line.
struct Payload {
  static constexpr std::size_t capacity = 40;

  alignas(void*) std::array<std::byte, capacity> body{};
  /// When the task was queued.
  std::int64_t stamp = 0;
  TaskTag tag;
};

template <class F>
F& body_at(void* address) {
  return *std::launder(static_cast<F*>(address));
}

template <class F>
inline constexpr TaskOps inline_ops{
    [](void* body) { static_cast<void>(body_at<F>(body)()); },
    std::is_trivially_copyable_v<F> ? nullptr : +[](void* from, void* to) noexcept {
      ::new (to) F(std::move(body_at<F>(from)));
      body_at<F>(from).~F();
    },
    std::is_trivially_destructible_v<F> ? nullptr
                                        : +[](void* body) noexcept { body_at<F>(body).~F(); }};

/// Holds a callable that does not fit in a Payload.
template <class F>
struct Box : Recycled {
  template <class Body>
  Box(std::in_place_t /*unused*/, Body&& from) : body(std::forward<Body>(from)) {}

  F body;
};

template <class F>
inline constexpr TaskOps boxed_ops{
    [](void* box) { static_cast<void>(body_at<Box<F>*>(box)->body()); }, nullptr,
    [](void* box) noexcept { delete body_at<Box<F>*>(box); }};

extern const TaskOps job_ops;

/// A callable or a Job, in the form in which the queue stores it. Move-only; may be empty.
class Task {
 public:
  Task() = default;

  template <class F>
  Task(std::in_place_t /*unused*/, F&& body) {
    using Body = std::decay_t<F>;
    if constexpr (sizeof(Body) <= Payload::capacity && alignof(Body) <= alignof(Payload) &&
                  std::is_nothrow_move_constructible_v<Body>) {
      ::new (payload.body.data()) Body(std::forward<F>(body));
      ops_ = &inline_ops<Body>;
    } else {
      ::new (payload.body.data()) Box<Body>*(new Box<Body>{std::in_place, std::forward<F>(body)});
      ops_ = &boxed_ops<Body>;
    }
  }

  explicit Task(Ref<Job> job) noexcept { fill(std::move(job)); }

  Task(Task&& other) noexcept { *this = std::move(other); }
  Task& operator=(Task&& other) noexcept {
    reset();
    if (other) fill(other.leak(), other.payload);
    return *this;
  }
  ~Task() { reset(); }

  explicit operator bool() const noexcept { return ops_ != nullptr; }
  Job* job() noexcept { return ops_ == &job_ops ? body_at<Job*>(payload.body.data()) : nullptr; }
  /// Empties a task that is a job.
  Ref<Job> take_job() noexcept {
    ops_ = nullptr;
    return Ref<Job>::adopt(body_at<Job*>(payload.body.data()));
  }

  void invoke() { ops_->invoke(payload.body.data()); }
  void reset() noexcept {
    const TaskOps* const ops = leak();
    if (ops != nullptr && ops->destroy != nullptr) ops->destroy(payload.body.data());
  }

  /// Empties the task and leaves the payload for relocate().
  const TaskOps* leak() noexcept { return std::exchange(ops_, nullptr); }
  /// Makes an empty task the one that was in `from`.
  void fill(const TaskOps* ops, Payload& from) noexcept {
    relocate(*ops, from, payload);
    ops_ = ops;
  }
  void fill(Ref<Job> job) noexcept {
    payload.stamp = job->ticket.stamp;
    payload.tag = job->ticket.tag;
    ::new (payload.body.data()) Job*(job.leak());
    ops_ = &job_ops;
  }
  static void relocate(const TaskOps& ops, Payload& from, Payload& to) noexcept {
    to.body = from.body;  // not as a whole: a wide load would wait for the stamp just written
    to.stamp = from.stamp;
    to.tag = from.tag;
    if (ops.relocate != nullptr) ops.relocate(from.body.data(), to.body.data());
  }

  Payload payload;

 private:
  const TaskOps* ops_ = nullptr;
};

template <TaskBody F>
Task make_task(const std::shared_ptr<Engine>& engine, F&& body) {
  if constexpr (TakesStopToken<F>) {
    return Task{make_job(engine, std::forward<F>(body))};
  } else {
    require_callable(body);
    return Task{std::in_place, std::forward<F>(body)};
  }
}

enum class WhenFull : std::uint8_t {
  apply_policy,
  /// Apply the policy as far as it neither blocks nor throws.
  carry_on,
  give_up,
};

/// Returns whether the pool accepted the task. `options` may be null.
bool offer(Engine& engine, Task&& task, const TaskOptions* options, WhenFull when_full);

}  // namespace dynpool::detail
