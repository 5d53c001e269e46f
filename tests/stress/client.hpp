#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <deque>
#include <vector>

#include "stress/subject.hpp"

namespace dynpool::test {

/// What the tasks of one key share. Only the key guards it, so ThreadSanitizer checks the pool.
struct KeyedState {
  static constexpr std::size_t most_clients = 4;

  bool busy = false;
  /// By client, the number of the latest task that ran.
  std::array<std::size_t, most_clients> latest{};
};
using KeyedStates = std::array<KeyedState, 3>;

/// One thread's random use of a pool. It numbers its tasks and notes how often each runs.
class Client {
 public:
  using Action = void (Client::*)();

  /// What the clients of one bout do.
  struct Repertoire {
    /// Only a few: with all at once, one would often cover up a fault that another brings out.
    std::vector<Action> actions;
    int longest_flood;
  };

  /// For `volume`, it is mostly long floods of plain tasks, and changes of settings.
  static Repertoire random_repertoire(Random& random, bool volume);

  Client(Subject& subject, KeyedStates& keys, Repertoire repertoire, std::size_t index,
         std::uint64_t seed);

  /// Stops early if it has no more task numbers.
  void act(int steps);
  /// Waits for the futures that it still holds.
  void collect();
  /// With the pool at rest: no task ran twice, and none that was refused ran at all.
  void audit();

  std::int64_t changes() const { return changes_; }

 private:
  struct Record {
    std::atomic<std::uint8_t> runs{0};
    bool refused = false;
  };
  /// A future whose value is the number of its last task.
  struct Awaited {
    Future<std::size_t> future;
    std::size_t task;
    /// The future may settle while its task goes on.
    bool has_time_limit = false;
  };
  class Body;

  // client_actions.cpp
  void flood();
  void post();
  void submit();
  void call();
  void cancel();
  void chain();
  void gather();
  void time_out();
  void fork();
  void hop();
  void schedule();
  void repeat();
  void reconfigure();
  void prestart();
  void scrape();

  Body body();
  Body keyed_body(TaskOptions& options);
  TaskOptions random_options();
  Duration moment();
  /// Counts a task as offered by `offer`, which may throw Rejected.
  template <class Offer>
  void attempt(std::size_t task, Offer offer);
  void await(Future<std::size_t> future, std::size_t task, bool has_time_limit = false);
  void verify(Awaited awaited);

  Subject& subject_;
  const PoolHandle pool_;
  KeyedStates& keys_;
  const Repertoire repertoire_;
  const std::size_t index_;
  Random random_;
  std::vector<Record> records_;
  std::size_t next_task_ = 0;
  std::deque<Awaited> awaited_;
  Stats scraped_;
  std::int64_t changes_ = 0;
};

/// A task whose moves and destruction are the user's code, and are counted.
class Client::Body {
 public:
  Body(Client& client, bool throws)
      : client_{&client}, task_{client.next_task_++}, throws_{throws} {
    ++client_->subject_.live_captures;
  }
  Body(Body&& other) noexcept
      : key{other.key},
        client_{std::exchange(other.client_, nullptr)},
        task_{other.task_},
        throws_{other.throws_} {}
  Body& operator=(Body&&) = delete;
  ~Body() {
    if (client_ != nullptr) --client_->subject_.live_captures;
  }

  std::size_t task() const { return task_; }

  std::size_t operator()() const;

  KeyedState* key = nullptr;

 private:
  Client* client_;
  std::size_t task_;
  bool throws_;
};

}  // namespace dynpool::test
