// A cpp-httplib server under wrk: on dynpool, and on its own pool of as many threads.

#include "dynpool/httplib.hpp"

#include <stdexcept>
#include <thread>

#include "harness/case.hpp"
#include "support/child_process.hpp"

namespace dynpool::bench {
namespace {

constexpr int server_threads = 8;

/// The time for each request, by wrk's count.
Figures under_wrk(httplib::Server& server, const std::string& connection_header) {
  server.set_tcp_nodelay(true);
  server.Get("/", [](const httplib::Request&, httplib::Response& response) {
    response.set_content("ok", "text/plain");
  });
  const std::string url =
      "http://127.0.0.1:" + std::to_string(server.bind_to_any_port("127.0.0.1"));
  const std::jthread listener{[&] { server.listen_after_bind(); }};
  if (!test::eventually([&] { return server.is_running(); })) {
    throw std::runtime_error{"the server does not start"};
  }
  // Four connections, because a fifth can overflow cpp-httplib's listen backlog and stall for 1 s.
  const test::Finished wrk = test::run({"wrk", "-t1", "-c4", "-d" + std::to_string(scaled(2)), "-H",
                                        "Connection: " + connection_header, url});
  server.stop();

  constexpr std::string_view label = "Requests/sec:";
  const std::size_t figure = wrk.out.find(label);
  if (figure == std::string::npos || wrk.out.find("Non-2xx") != std::string::npos) {
    throw std::runtime_error{"wrk failed: " + wrk.out + wrk.err};
  }
  return {{"time", 1e9 / std::stod(wrk.out.substr(figure + label.size()))}};
}

Figures on_dynpool(const std::string& connection_header) {
  const Pool pool{"http", {.max_pool_size = server_threads}};
  httplib::Server server;
  serve_on(server, pool);
  return under_wrk(server, connection_header);
}

Figures on_its_own_pool(const std::string& connection_header) {
  httplib::Server server;
  server.new_task_queue = [] { return new httplib::ThreadPool{server_threads}; };
  return under_wrk(server, connection_header);
}

}  // namespace

std::vector<Case> cases() {
  std::vector<Case> all;
  for (const std::string header : {"close", "keep-alive"}) {
    const std::string row = "httplib-adapter/" + header;
    all.push_back({row, "dynpool", [=] { return on_dynpool(header); }, {times_faster(2)}});
    all.push_back({row, "httplib", [=] { return on_its_own_pool(header); }});
  }
  return all;
}

}  // namespace dynpool::bench
