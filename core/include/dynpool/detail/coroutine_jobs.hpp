#pragma once

#include <coroutine>
#include <exception>
#include <memory>
#include <utility>

#include "dynpool/future.hpp"

namespace dynpool::detail {

/// Resumes a coroutine as a task. If the pool refuses or drops the task, the coroutine is resumed
/// all the same, where that happens, and finds the job in `failed`.
class Resumption final : public Job {
 public:
  Resumption(std::shared_ptr<Engine> engine, std::coroutine_handle<> coroutine, Ref<Job>& failed)
      : Job{std::move(engine)}, coroutine_{coroutine}, failed_{failed} {
    ticket.ends_plainly = true;
  }

  /// Offers the job, after `source` if there is one. Returns false if it came straight back, being
  /// refused or run by the caller: the coroutine then just goes on, and a loop needs no stack.
  static bool start(Ref<Resumption> self, const Ref<Job>& source) noexcept;

 private:
  struct Start;

  void source_settled(Ref<Job> self, Job& source) noexcept override;
  void invoke() override;
  void discard() noexcept override;
  void conclude(Ref<Job> self) noexcept override;

  std::coroutine_handle<> coroutine_;
  Ref<Job>& failed_;
  const Start* start_ = nullptr;
};

/// The job of a coroutine that returns a Future. It joins the first pool that it suspends on.
template <class T>
class CoroutineResult final : public Result<T> {
 public:
  CoroutineResult() : Result<T>{nullptr} {}

  void suspends_on(const Ref<Resumption>& resumption) {
    if (!this->exchange_source(share_new(resumption))) this->adopt_engine(resumption->engine());
    if (this->cancel_requested()) resumption->cancel();
  }

  /// Given back to the caller when the coroutine first suspends.
  Ref<const Bindings> callers_context = Ref<const Bindings>::share(Bindings::current());
};

template <class T>
class PromiseBase {
 public:
  Future<T> get_return_object() { return Future<T>{job_}; }
  std::suspend_never initial_suspend() noexcept { return {}; }

  void unhandled_exception() noexcept {
    try {
      throw;
    } catch (const TaskDropped& dropped) {
      job_->set_dropped(dropped.reason(), dropped.reason() != Reason::cancelled);
    } catch (...) {
      job_->set_error(std::current_exception());
    }
  }

  /// Destroys the frame, and with it the arguments, before the result is published.
  auto final_suspend() noexcept {
    struct Finish : std::suspend_always {
      void await_suspend(std::coroutine_handle<> coroutine) noexcept {
        Ref<Job> finished = std::move(promise->job_);
        coroutine.destroy();
        finished->exchange_source({});
        Job::settle(std::move(finished));
      }
      PromiseBase* promise;
    };
    return Finish{{}, this};
  }

  CoroutineResult<T>& dynpool_job() { return *job_; }

 private:
  Ref<CoroutineResult<T>> job_ = Ref<CoroutineResult<T>>::make();
};

template <class T>
struct CoroutinePromise : PromiseBase<T> {
  template <class Value = T>
  void return_value(Value&& value) {
    this->dynpool_job().store([&]() -> T { return std::forward<Value>(value); });
  }
};

template <>
struct CoroutinePromise<void> : PromiseBase<void> {
  void return_void() noexcept {}
};

/// The part of an awaiter that suspends and later resumes on a pool.
class PoolAwaiter {
 protected:
  /// Once started, the coroutine may run elsewhere and destroy this awaiter: hence the copies.
  template <class Promise>
  bool suspend(std::coroutine_handle<Promise> coroutine, std::shared_ptr<Engine> engine,
               const TaskOptions& options, Ref<Job> source) {  // NOLINT(*-value-param)
    auto resumption = Ref<Resumption>::make(std::move(engine), coroutine, failed_);
    prepare(*resumption, options);
    if constexpr (requires { coroutine.promise().dynpool_job(); }) {
      auto& job = coroutine.promise().dynpool_job();
      job.suspends_on(resumption);
      Ref<const Bindings> callers = std::move(job.callers_context);
      if (!Resumption::start(std::move(resumption), source)) {
        job.callers_context = std::move(callers);
        return false;
      }
      Bindings::exchange(std::move(callers));
      return true;
    } else {
      return Resumption::start(std::move(resumption), source);
    }
  }

  /// Throws if the coroutine was resumed without its pool.
  void check_resumed() const {
    if (failed_) std::rethrow_exception(failed_->show_error());
  }

 private:
  Ref<Job> failed_;
};

}  // namespace dynpool::detail
