#include "dynpool/admin_server.hpp"

#include <prometheus/text_serializer.h>

#include "console_routes.hpp"
#include "control/environment.hpp"
#include "control/runtime.hpp"
#include "http/server.hpp"
#include "http/url.hpp"
#include "support/log.hpp"

namespace dynpool {
namespace {

constexpr int default_admin_port = 8464;

Controller::Options controller_part(const AdminServer::Options& options) {
  return {.config_file = options.config_file,
          .state_file = options.state_file,
          .service = options.service,
          .instance = options.instance,
          .on_notice = options.on_notice,
          .registry = options.registry,
          .clock = options.clock};
}

http::Router open_routes(const control::Runtime& runtime) {
  http::Router router{runtime.access()};
  router.add({"GET", "/healthz", http::Permission::open, [](const http::Call&) {
                return http::Response{.body = "ok\n", .content_type = "text/plain; charset=utf-8"};
              }});
  router.add({"GET", "/metrics", http::Permission::open, [&runtime](const http::Call&) {
                return http::Response{
                    .body = prometheus::TextSerializer{}.Serialize(runtime.Collect()),
                    .content_type = "text/plain; version=0.0.4; charset=utf-8"};
              }});
  return router;
}

http::Router all_routes(control::Runtime& runtime) {
  http::Router router = open_routes(runtime);
  runtime.add_routes(router);
  console::add_routes(router);
  return router;
}

}  // namespace

class AdminServer::Listener {
 public:
  Listener(http::Router router, const std::string& host, int port)
      : router_{std::move(router)}, host_{host}, server_{router_, {.host = host, .port = port}} {}

  int port() const { return server_.port(); }
  std::string url() const {
    return "http://" + http::Url{.host = host_, .port = port()}.authority();
  }

 private:
  http::Router router_;
  std::string host_;
  http::Server server_;
};

AdminServer::AdminServer() : AdminServer{Options{}} {}

AdminServer::AdminServer(const Options& options)
    : Controller{controller_part(options), control::text_option(options.token, "DYNPOOL_TOKEN")},
      main_{std::make_unique<Listener>(
          all_routes(*runtime_), control::text_option(options.host, "DYNPOOL_HOST", "127.0.0.1"),
          control::port_option(options.port, "DYNPOOL_PORT").value_or(default_admin_port))} {
  if (const auto port = control::port_option(options.metrics_port, "DYNPOOL_METRICS_PORT")) {
    metrics_ = std::make_unique<Listener>(
        open_routes(*runtime_),
        control::text_option(options.metrics_host, "DYNPOOL_METRICS_HOST", "0.0.0.0"), *port);
    support::log_info("serving metrics on {}", metrics_->url());
  }
  support::log_info("listening on {}{}", url(),
                    runtime_->writable() ? "" : ", read-only: set DYNPOOL_TOKEN to allow changes");
}

AdminServer::~AdminServer() = default;

int AdminServer::port() const { return main_->port(); }

std::optional<int> AdminServer::metrics_port() const {
  return metrics_ ? std::optional{metrics_->port()} : std::nullopt;
}

std::string AdminServer::url() const { return main_->url(); }

}  // namespace dynpool
