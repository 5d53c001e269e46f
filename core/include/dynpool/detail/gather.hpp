#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <utility>
#include <variant>
#include <vector>

#include "dynpool/future.hpp"

namespace dynpool::detail {

using Jobs = std::vector<Ref<Job>>;

template <class T>
Result<T>& result_at(const Jobs& jobs, std::size_t index) {
  return static_cast<Result<T>&>(*jobs[index]);
}

template <class T>
using Stored = std::conditional_t<std::is_void_v<T>, std::monostate, T>;

template <class T>
Stored<T> take_stored(Result<T>& job) {
  if constexpr (std::is_void_v<T>) {
    job.take();
    return {};
  } else {
    return job.take();
  }
}

template <class T>
Jobs jobs_of(std::vector<Future<T>> futures) {
  Jobs jobs;
  jobs.reserve(futures.size());
  for (Future<T>& future : futures) jobs.emplace_back(job_of(std::move(future)));
  return jobs;
}

/// A job with several sources, which belongs to the first pool among them.
template <class T>
class Gather : public Result<T> {
 public:
  explicit Gather(Jobs sources) : Result<T>{nullptr}, sources_{std::move(sources)} {
    for (const Ref<Job>& source : sources_) {
      if (!this->engine()) this->adopt_engine(source->engine());
    }
  }

  void listen() noexcept {
    for (const Ref<Job>& source : sources_) this->listen_to(*source);
  }

 protected:
  const Jobs& sources() const { return sources_; }

 private:
  void list_sources(Jobs& list) final { list.insert(list.end(), sources_.begin(), sources_.end()); }

  const Jobs sources_;
};

/// The job of when_all(). `Combine` makes a T of the sources' values.
template <class T, class Combine>
class All final : public Gather<T> {
 public:
  using Gather<T>::Gather;

  static Future<T> of(Jobs sources) {
    auto all = Ref<All>::make(std::move(sources));
    all->listen();
    all->count_down(all);
    return Future<T>{std::move(all)};
  }

 private:
  void source_settled(Ref<Job> self, Job& /*source*/) noexcept override {
    count_down(std::move(self));
  }

  void count_down(Ref<Job> self) noexcept {
    if (pending_.fetch_sub(1) != 1) return;
    const Jobs& jobs = this->sources();
    const auto failed = std::ranges::find_if(jobs, [](const auto& job) { return job->failed(); });
    if (failed != jobs.end()) {
      this->inherit_failure(**failed);
    } else {
      this->store_outcome([&] { return Combine{}(jobs); });
    }
    Job::settle(std::move(self));
  }

  /// One more than the sources, so that none at all works too.
  std::atomic<std::size_t> pending_{this->sources().size() + 1};
};

/// The job of when_any(), whose sources yield a T and which yields {index, value}.
template <class T, class First>
class Any final : public Gather<First> {
 public:
  Any(Jobs sources, bool cancel_others)
      : Gather<First>{std::move(sources)}, cancel_others_{cancel_others} {}

 private:
  void source_settled(Ref<Job> self, Job& source) noexcept override {
    if (!this->claim()) return;
    if (cancel_others_) this->cancel();
    if (source.failed()) {
      this->inherit_failure(source);
    } else {
      const Jobs& jobs = this->sources();
      const auto index =
          static_cast<std::size_t>(std::ranges::find(jobs, &source, &Ref<Job>::get) - jobs.begin());
      this->store_outcome([&] { return First{index, take_stored(result_at<T>(jobs, index))}; });
    }
    Job::settle(std::move(self));
  }

  bool needs_all_sources() const noexcept override { return false; }

  bool cancel_others_;
};

}  // namespace dynpool::detail
