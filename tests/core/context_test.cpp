#include <pthread.h>

#include "core/fixture.hpp"

namespace dynpool::test {
namespace {

const ContextVar<std::string> request_id;
thread_local std::string trace_span;

std::string context_here() {
  return (request_id.get() != nullptr ? *request_id.get() : "none") + "/" + trace_span;
}

PoolOptions carrying_spans() {
  return {
      .on_error = [](const auto&, const auto&) {},
      .context = {
          .capture = [] { return std::any{trace_span}; },
          .install = [](const std::any& span) { trace_span = std::any_cast<std::string>(span); }}};
}

TEST(Context, ScopesNestAndVariablesAreApart) {
  const ContextVar<int> other;
  const ContextScope outer = request_id.bind("outer");
  {
    const ContextScope number = other.bind(1);
    const ContextScope inner = request_id.bind("inner");
    EXPECT_EQ(*request_id.get(), "inner");
    EXPECT_EQ(*other.get(), 1);
  }
  EXPECT_EQ(*request_id.get(), "outer");
  EXPECT_EQ(other.get(), nullptr);
}

TEST(Context, IsCapturedAtSubmissionOnEveryPath) {
  Log<std::string> seen;
  const auto note = [&] { seen.add(context_here()); };
  Pool pool{"pool", presets::single(), carrying_spans()};
  Gate gate;
  gate.occupy(pool, 1);
  Future<void> earlier = pool.submit(nothing);
  {
    const ContextScope scope = request_id.bind("r1");
    trace_span = "s1";
    pool.post(note);
    pool.post({.key = 1}, note);
    pool.submit(note);
    earlier.then(note);
    pool.schedule_after(1ms, note);
    pool.schedule_with_fixed_delay(1h, {.initial_delay = 0s}, note);
  }
  trace_span = "";
  gate.open();
  ASSERT_TRUE(seen.reaches(6));
  EXPECT_THAT(seen.items(), testing::Each("r1/s1"));
  EXPECT_EQ(pool.submit(context_here).get(), "none/");
}

TEST(Context, OfTheCallerComesBackAfterACallerRunTaskThatThrew) {
  Pool pool{"pool", sizes(1, 1, 0, Rejection::caller_runs), carrying_spans()};
  Gate gate;
  gate.occupy(pool, 1);
  const ContextScope scope = request_id.bind("r2");
  trace_span = "s2";
  pool.post([] {
    EXPECT_EQ(context_here(), "r2/s2");
    trace_span = "changed";
    throw std::runtime_error{"oops"};
  });
  EXPECT_EQ(context_here(), "r2/s2");
  trace_span = "";
}

TEST(Context, OfAWaitingWorkerDoesNotLeakIntoTheTaskThatItHelps) {
  Pool pool{"pool", presets::single()};
  const auto both = pool.submit([&] {
                          Future<std::string> inner = pool.submit(context_here);
                          const ContextScope scope = request_id.bind("waiter");
                          const std::string helped = inner.get();
                          return helped + " " + context_here();
                        })
                        .get();
  EXPECT_EQ(both, "none/ waiter/");
}

TEST(Hooks, RunAroundThreadsAndTasksAndTheirExceptionsAreReported) {
  Log<std::string> log;
  PoolOptions options = reporting_to(log);
  options.on_thread_start = log.adder("start");
  options.on_thread_stop = [] { throw std::runtime_error{"stop"}; };
  options.before_task = [&](const TaskInfo& task) { log.add("before " + std::string{task.name}); };
  options.after_task = [&](const TaskInfo&, const std::exception_ptr& error) {
    log.add(error ? "after a throw" : "after");
  };
  {
    Pool pool{"pool", presets::single(), options};
    pool.post({.name = "first"}, log.adder("body"));
    pool.post([] { throw std::runtime_error{"oops"}; });
  }
  EXPECT_THAT(log.items(), ElementsAre("start", "before first", "body", "after", "before ",
                                       "after a throw", "oops", "stop"));
}

TEST(Hooks, TheStackSizeCanBeSet) {
  constexpr std::size_t wanted = 32 << 20;
  const auto stack_size = [] {
    pthread_attr_t attributes;
    pthread_getattr_np(pthread_self(), &attributes);
    std::size_t size = 0;
    pthread_attr_getstacksize(&attributes, &size);
    pthread_attr_destroy(&attributes);
    return size;
  };
  EXPECT_GE((Pool{"pool", {}, {.stack_size = wanted}}.submit(stack_size).get()), wanted);
  EXPECT_THROW((Pool{"pool", {}, {.stack_size = 1}}), InvalidSettings);
}

}  // namespace
}  // namespace dynpool::test
