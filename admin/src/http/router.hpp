#pragma once

#include <functional>
#include <string>
#include <vector>

#include "http/access.hpp"
#include "http/message.hpp"

namespace dynpool::http {

/// A request that has found its route and been admitted.
struct Call {
  const Request& request;
  Caller caller{};
  /// The path's {name} segment, or empty.
  std::string pool{};
};

struct Route {
  /// A GET route serves HEAD as well.
  std::string method{};
  /// Literal segments, and at most one {name}, which is always a pool's: "/api/v1/pools/{name}".
  std::string pattern{};
  Permission needs = Permission::write;
  /// Called on several threads at once. It refuses by throwing a Problem; any other exception is
  /// logged and answered with a bare 500.
  std::function<Response(const Call&)> handler{};
  /// The query parameters that it takes. Unless the route is open, any other is a 400, so that a
  /// misspelt "dryRun" cannot become a real change.
  std::vector<std::string> parameters{};
};

/// Finds a request's route and guards it. Thread-safe once all routes have been added.
class Router {
 public:
  /// `access` must outlive the router.
  explicit Router(const Access& access) : access_{&access} {}

  void add(Route route);
  const std::vector<Route>& routes() const { return routes_; }

  /// The handler's response, or a problem document. `on_loopback` says where the server listens.
  Response answer(const Request& request, bool on_loopback = true) const;

 private:
  Response dispatch(const Request& request, bool on_loopback) const;

  const Access* access_;
  std::vector<Route> routes_;
};

}  // namespace dynpool::http
