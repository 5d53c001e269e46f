#include "dynpool/httplib.hpp"

#include <filesystem>

#include "core/fixture.hpp"
#include "support/raw_socket.hpp"

namespace dynpool::test {
namespace {

using testing::EndsWith;
using testing::StartsWith;

using Accepted = decltype(std::declval<httplib::TaskQueue&>().enqueue({}));
constexpr bool server_can_refuse = !std::is_void_v<Accepted>;

/// Holds `handing_over` while the server hands a connection to the queue within.
struct WatchedQueue final : httplib::TaskQueue {
  WatchedQueue(httplib::TaskQueue* queue, std::mutex& mutex) : inner{queue}, handing_over{&mutex} {}

  Accepted enqueue(std::function<void()> serve) override {
    const std::scoped_lock lock{*handing_over};
    return inner->enqueue(std::move(serve));
  }
  void shutdown() override { inner->shutdown(); }

  std::unique_ptr<httplib::TaskQueue> inner;
  std::mutex* handing_over;
};

/// A real server whose reply says where the request was served.
class HttplibAdapter : public testing::Test {
 protected:
  HttplibAdapter() {
    serve_on(server, pool);
    server.new_task_queue = [this, make = server.new_task_queue] {
      return new WatchedQueue{make(), handing_over};
    };
    server.Get("/", [this](const httplib::Request&, httplib::Response& response) {
      response.set_content(pool.is_current() ? "on the pool" : "elsewhere", "text/plain");
    });
    server.set_pre_routing_handler([this](const auto& request, auto& response) {
      return sheds ? shed_overflow(request, response) : httplib::Server::HandlerResponse::Unhandled;
    });
    port = server.bind_to_any_port("127.0.0.1");
    listener = std::async(std::launch::async, [this] { server.listen_after_bind(); });
    EXPECT_TRUE(eventually([&] { return server.is_running(); }));
  }
  void TearDown() override {
    gate.open();
    if (!stopped) server.stop();
  }

  /// Its read_to_end() returns only once the server has closed the socket.
  RawSocket request() const {
    RawSocket socket{port};
    socket.send("GET / HTTP/1.1\r\nHost: test\r\nConnection: close\r\n\r\n");
    return socket;
  }

  RawSocket queued_request() {
    gate.occupy(pool, 1);
    RawSocket socket = request();
    EXPECT_TRUE(reaches(pool, &Stats::queued, 1));
    // It is counted a moment before the server has been told that it was accepted.
    const std::scoped_lock handed_over{handing_over};
    return socket;
  }

  static void expect_turned_away(const RawSocket& socket) {
    EXPECT_EQ(socket.read_to_end().substr(0, 12), server_can_refuse ? "" : "HTTP/1.1 503");
  }

  std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>();
  Pool pool{"http",
            sizes(1, 1, 1),
            {.on_rejected = [](auto&&...) { throw std::runtime_error{"no"}; }, .clock = clock}};
  Gate gate;
  std::atomic<bool> sheds = true;
  bool stopped = false;
  std::mutex handing_over;
  httplib::Server server;
  int port = 0;
  std::future<void> listener;
};

TEST_F(HttplibAdapter, ServesOnThePoolAndFollowsAResize) {
  EXPECT_THAT(request().read_to_end(), EndsWith("on the pool"));
  ASSERT_TRUE(reaches(pool, &Stats::completed, 1));
  const RawSocket waiting = queued_request();
  pool.reconfigure({.core_pool_size = 2, .max_pool_size = 2});
  EXPECT_THAT(waiting.read_to_end(), EndsWith("on the pool"));
}

TEST_F(HttplibAdapter, RefusedConnectionsAreClosedAndTheServerGoesOn) {
  const RawSocket waiting = queued_request();
  const auto descriptors = [] {
    return std::distance(std::filesystem::directory_iterator{"/proc/self/fd"}, {});
  };
  const auto before = descriptors();
  for (const Rejection policy : {Rejection::abort, Rejection::discard, Rejection::custom}) {
    pool.reconfigure({.rejection = policy});
    for (int i = 0; i < 10; ++i) expect_turned_away(request());
  }
  EXPECT_EQ(pool.stats().rejected, 30);
  EXPECT_TRUE(eventually([&] { return descriptors() == before; }));
  gate.open();
  EXPECT_THAT(waiting.read_to_end(), EndsWith("on the pool"));
}

TEST_F(HttplibAdapter, CallerRunsServesOnTheListener) {
  pool.reconfigure({.rejection = Rejection::caller_runs});
  const RawSocket waiting = queued_request();
  EXPECT_THAT(request().read_to_end(), EndsWith("elsewhere"));
}

TEST_F(HttplibAdapter, BlockHoldsTheListenerUntilItsTimeoutOrRoom) {
  pool.reconfigure({.rejection = Rejection::block, .block_timeout = 1s});
  const RawSocket waiting = queued_request();
  const RawSocket late = request();
  ASSERT_TRUE(reaches(pool, &Stats::blocked_submitters, 1));
  clock->advance(2s);
  expect_turned_away(late);

  const RawSocket patient = request();
  ASSERT_TRUE(reaches(pool, &Stats::blocked_submitters, 1));
  gate.open();
  EXPECT_THAT(patient.read_to_end(), EndsWith("on the pool"));
}

TEST_F(HttplibAdapter, EvictedConnectionIsShed) {
  pool.reconfigure({.rejection = Rejection::discard_oldest});
  const RawSocket older = queued_request();
  const RawSocket newer = request();
  EXPECT_THAT(older.read_to_end(), StartsWith("HTTP/1.1 503"));
  gate.open();
  EXPECT_THAT(newer.read_to_end(), EndsWith("on the pool"));
}

TEST_F(HttplibAdapter, ExpiredConnectionIsServedInFullIfNothingSheds) {
  sheds = false;
  pool.reconfigure({.queue_timeout = 1s});
  const RawSocket waiting = queued_request();
  clock->advance(2s);
  EXPECT_THAT(waiting.read_to_end(), EndsWith("elsewhere"));
  EXPECT_EQ(pool.stats().dropped_for(Reason::expired), 1);
}

TEST_F(HttplibAdapter, ShutdownOfThePoolLeavesNoConnectionOpen) {
  const RawSocket waiting = queued_request();
  EXPECT_EQ(pool.shutdown_now(), 1);
  EXPECT_THAT(waiting.read_to_end(), StartsWith("HTTP/1.1 503"));
  expect_turned_away(request());
}

TEST_F(HttplibAdapter, ListenReturnsOnlyAfterItsConnectionsAndLeavesThePoolRunning) {
  const RawSocket waiting = queued_request();
  stopped = true;
  server.stop();
  EXPECT_EQ(listener.wait_for(20ms), std::future_status::timeout);
  gate.open();
  EXPECT_EQ(listener.wait_for(patience), std::future_status::ready);
  EXPECT_FALSE(waiting.is_quiet());
  EXPECT_EQ(pool.submit([] { return 7; }).get(), 7);
}

/// cpp-httplib's TaskQueue in either of its forms, so that both are tested whichever is installed.
template <class Accepted>
struct TaskQueueReturning {
  virtual ~TaskQueueReturning() = default;
  virtual Accepted enqueue(std::function<void()> function) = 0;
  virtual void shutdown() = 0;
};

TEST(HttplibQueue, LeavesARefusedConnectionToAServerThatCanCloseIt) {
  const Pool pool{"http", sizes(1, 1, 1)};
  Log<int> served;
  detail::HttplibQueue<TaskQueueReturning<bool>> queue{pool};
  Gate gate;
  gate.occupy(pool, 1);
  EXPECT_TRUE(queue.enqueue(served.adder(1)));
  EXPECT_FALSE(queue.enqueue(served.adder(2)));
  pool.reconfigure({.rejection = Rejection::caller_runs});
  EXPECT_TRUE(queue.enqueue(served.adder(3)));
  pool.shutdown_now();
  queue.shutdown();
  EXPECT_THAT(served.items(), ElementsAre(3, 1));
}

TEST(HttplibQueue, HoldsBackAServerThatCannotWhileTheSpareThreadsAreBusy) {
  const Pool pool{"http"};
  pool.shutdown();
  detail::HttplibQueue<TaskQueueReturning<void>> queue{pool};
  Gate gate;
  for (int i = 0; i < 4; ++i) queue.enqueue(gate.task());
  auto fifth = std::async(std::launch::async, [&] { queue.enqueue(gate.task()); });
  EXPECT_TRUE(eventually([&] { return gate.arrived() == 4; }));
  EXPECT_EQ(fifth.wait_for(20ms), std::future_status::timeout);
  gate.open();
  fifth.get();
  queue.shutdown();
  EXPECT_EQ(gate.arrived(), 5);
}

}  // namespace
}  // namespace dynpool::test
