#include "http/server.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <map>
#include <mutex>
#include <new>
#include <ranges>
#include <utility>
#include <vector>

#include "http/codec.hpp"
#include "http/connection.hpp"
#include "http/lane.hpp"
#include "http/listener.hpp"
#include "http/socket.hpp"
#include "support/service_thread.hpp"

namespace dynpool::http {

/// One thread moves all bytes and sleeps until there are some to move. Only a whole request gets
/// to a handler's thread, and changes have threads of their own. So neither slow clients nor heavy
/// reads stand between an operator and a pool.
class Server::Loop {
 public:
  Loop(const Router& router, const ServerOptions& options)
      : router_{&router},
        options_{options},
        listener_{options.host, options.port},
        reads_{"dynpool-read", lane_capacity()},
        writes_{"dynpool-write", lane_capacity()},
        thread_{"dynpool-http", [this](const std::stop_token& stop) { run(stop); }} {}

  int port() const { return listener_.port(); }

 private:
  using Id = std::uint64_t;
  using Phase = Connection::Phase;

  /// For all responses that clients have yet to take.
  static constexpr std::size_t max_held_bytes = std::size_t{64} << 20U;
  static constexpr std::chrono::milliseconds accept_pause{20};

  /// Leaves connections for newcomers even when a lane is full.
  std::size_t lane_capacity() const { return options_.max_connections * 3 / 4; }

  void run(const std::stop_token& stop) {
    const std::stop_callback wake{stop, [this] { wakeup_.signal(); }};
    while (!stop.stop_requested()) {
      try {
        turn();
      } catch (const std::bad_alloc&) {
        connections_.clear();
      }
    }
  }

  void turn() {
    const std::vector<pollfd> polled = wait();
    const TimePoint now = std::chrono::steady_clock::now();
    auto next = polled.begin() + 2;
    for (auto& [id, connection] : connections_) {
      if ((next++)->revents != 0) advance(id, connection);
      if (now >= connection.deadline()) connection.expire();
    }
    if (polled[0].revents != 0) send_responses();
    std::erase_if(connections_,
                  [](const auto& entry) { return entry.second.phase() == Phase::closed; });
    listener_.reserve_descriptor();
    if (polled[1].revents != 0) accept();
  }

  /// Returns what happened to the wake-up, the listener, and each connection in order.
  std::vector<pollfd> wait() const {
    const bool paused = std::chrono::steady_clock::now() < paused_until_;
    TimePoint deadline = paused ? paused_until_ : TimePoint::max();
    std::vector<pollfd> polled{{wakeup_.fd(), POLLIN, 0},
                               {paused ? -1 : listener_.fd(), POLLIN, 0}};
    for (const auto& [id, connection] : connections_) {
      polled.push_back(connection.interest());
      deadline = std::min(deadline, connection.deadline());
    }
    poll(polled.data(), polled.size(), poll_timeout(deadline));
    return polled;
  }

  /// Takes one connection a turn, so that each is read long before it can become the oldest.
  void accept() {
    support::Descriptor socket = listener_.accept();
    if (!socket && (errno == EMFILE || errno == ENFILE) &&
        (listener_.release_descriptor() || drop_oldest())) {
      socket = listener_.accept();
    }
    if (!socket || (connections_.size() >= options_.max_connections && !drop_oldest())) {
      paused_until_ = std::chrono::steady_clock::now() + accept_pause;
      return;
    }
    connections_.try_emplace(next_id_++, std::move(socket), options_.timeout);
  }

  /// Drops a connection that has been answered or, failing that, the oldest that waits for its
  /// client. Returns false if all of them wait for a handler.
  bool drop_oldest() {
    auto victim = std::ranges::find(connections_, Phase::lingering, phase_of);
    if (victim == connections_.end()) {
      victim = std::ranges::find_if(
          connections_, [](Phase phase) { return phase != Phase::handling; }, phase_of);
    }
    if (victim == connections_.end()) return false;
    connections_.erase(victim);
    return true;
  }

  static Phase phase_of(const std::pair<const Id, Connection>& entry) {
    return entry.second.phase();
  }

  void advance(Id id, Connection& connection) {
    std::optional<RawRequest> request = connection.advance();
    if (!request) return;
    Lane& lane = request->method == "GET" || request->method == "HEAD" ? reads_ : writes_;
    const bool posted = lane.try_post(
        [this, id, request = std::move(*request)]() mutable { handle(id, std::move(request)); });
    if (!posted) connection.send(refuse({503, "too many requests are waiting"}));
  }

  /// Runs in a lane.
  void handle(Id id, RawRequest raw) {
    std::string response;
    try {
      response = respond(std::move(raw), [this](const Request& request) {
        return router_->answer(request, listener_.on_loopback());
      });
    } catch (const std::bad_alloc&) {
      response.clear();  // Sending nothing closes the connection.
    }
    {
      const std::lock_guard lock{mutex_};
      responses_.emplace(id, std::move(response));
    }
    wakeup_.signal();
  }

  void send_responses() {
    wakeup_.clear();
    std::map<Id, std::string> responses;
    {
      const std::lock_guard lock{mutex_};
      responses.swap(responses_);
    }
    for (auto& [id, response] : responses) {
      const auto found = connections_.find(id);
      if (found != connections_.end()) found->second.send(std::move(response));
    }
    drop_slow_readers();
  }

  /// Keeps the newest responses that fit, and always one.
  void drop_slow_readers() {
    std::size_t held = 0;
    for (auto& [id, connection] : std::views::reverse(connections_)) {
      const std::size_t size = connection.held_bytes();
      if (size > 0 && held > 0 && held + size > max_held_bytes) connection.expire();
      held += size;
    }
  }

  const Router* router_;
  ServerOptions options_;
  Listener listener_;
  Wakeup wakeup_;

  /// Oldest first.
  std::map<Id, Connection> connections_;
  Id next_id_ = 0;
  TimePoint paused_until_;

  std::mutex mutex_;
  std::map<Id, std::string> responses_;

  Lane reads_;
  Lane writes_;
  support::ServiceThread thread_;
};

Server::Server(const Router& router, const ServerOptions& options)
    : loop_{support::make_process_local<Loop>(router, options)}, port_{loop_->port()} {}

Server::~Server() = default;

}  // namespace dynpool::http
