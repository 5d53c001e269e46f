#pragma once

#include <cstddef>
#include <deque>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "http/server.hpp"
#include "support/eventually.hpp"

namespace dynpool::test {

/// A webhook on a loopback port that keeps what is posted to it.
class Receiver {
 public:
  /// Gives these responses in turn, and the last of them from then on.
  explicit Receiver(std::deque<http::Response> responses = {{.body = "ok"}})
      : responses_{std::move(responses)} {}

  std::string url() const { return "http://127.0.0.1:" + std::to_string(server_.port()) + "/hook"; }

  std::vector<http::Request> requests() const {
    const std::lock_guard lock{mutex_};
    return requests_;
  }

  /// Whether at least `count` requests came before the timeout.
  [[nodiscard]] bool hears(std::size_t count) const {
    return eventually([&] { return requests().size() >= count; });
  }

 private:
  http::Router make_router() {
    http::Router router{access_};
    router.add({"POST", "/hook", http::Permission::open, [this](const http::Call& call) {
                  const std::lock_guard lock{mutex_};
                  requests_.push_back(call.request);
                  http::Response response = responses_.front();
                  if (responses_.size() > 1) responses_.pop_front();
                  return response;
                }});
    return router;
  }

  mutable std::mutex mutex_;
  std::deque<http::Response> responses_;
  std::vector<http::Request> requests_;
  http::Access access_;
  http::Router router_ = make_router();
  http::Server server_{router_, {}};
};

}  // namespace dynpool::test
