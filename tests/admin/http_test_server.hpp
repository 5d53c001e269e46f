#pragma once

#include <atomic>
#include <string>
#include <string_view>

#include "http/client.hpp"
#include "http/server.hpp"
#include "support/raw_socket.hpp"

namespace dynpool::test {

/// A server whose PATCH /echo answers with the body and the "reason" that it got, GET /big with
/// 16 MiB, and GET /held once it is released.
class EchoServer {
 public:
  static constexpr std::size_t big_bytes = std::size_t{16} << 20U;

  explicit EchoServer(const http::ServerOptions& options = {}) : server_{router_, options} {}
  EchoServer(const EchoServer&) = delete;
  EchoServer& operator=(const EchoServer&) = delete;
  ~EchoServer() { release(); }

  int port() const { return server_.port(); }
  std::string url(const std::string& path) const {
    return "http://127.0.0.1:" + std::to_string(port()) + path;
  }
  int held() const { return held_; }

  void release() {
    released_ = true;
    released_.notify_all();
  }

  /// All that the server says to these bytes.
  std::string answer(std::string_view request) const {
    const RawSocket socket{port()};
    socket.send(request);
    return socket.read_to_end();
  }

  bool takes_a_patch() const {
    return http::fetch({.method = "PATCH",
                        .url = http::Url::parse(url("/echo")),
                        .body = "hi",
                        .timeout = patience})
               .body == "hi";
  }

 private:
  http::Router make_router() {
    constexpr http::Permission open = http::Permission::open;
    http::Router router{access_};
    router.add({"PATCH", "/echo", open, [](const http::Call& call) {
                  return http::Response{
                      .body = call.request.body +
                              std::string{http::value_of(call.request.query, "reason")}};
                }});
    router.add({"GET", "/big", open, [](const http::Call&) {
                  return http::Response{.body = std::string(big_bytes, 'x')};
                }});
    router.add({"GET", "/held", open, [this](const http::Call&) {
                  ++held_;
                  released_.wait(false);
                  return http::Response{.body = "released"};
                }});
    router.add({"GET", "/private", http::Permission::read,
                [](const http::Call&) { return http::Response{.body = "seen"}; }});
    return router;
  }

  std::atomic<int> held_ = 0;
  std::atomic<bool> released_ = false;
  http::Access access_;
  http::Router router_ = make_router();
  http::Server server_;
};

}  // namespace dynpool::test
