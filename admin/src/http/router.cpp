#include "http/router.hpp"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "dynpool/errors.hpp"
#include "http/problem.hpp"
#include "json/node.hpp"
#include "json/suggest.hpp"
#include "support/log.hpp"

namespace dynpool::http {
namespace {

/// If `path` fits `pattern`, what stands for its {name}: empty if it has none.
std::optional<std::string_view> match_path(std::string_view pattern, std::string_view path) {
  constexpr std::string_view placeholder = "{name}";
  const std::size_t start = pattern.find(placeholder);
  if (start == std::string_view::npos)
    return path == pattern ? std::optional{std::string_view{}} : std::nullopt;
  if (!path.starts_with(pattern.substr(0, start))) return std::nullopt;
  const std::string_view name = path.substr(start, path.find('/', start) - start);
  const bool fits = path.substr(start + name.size()) == pattern.substr(start + placeholder.size());
  return fits && !name.empty() ? std::optional{name} : std::nullopt;
}

void check_parameters(const Route& route, const Fields& query) {
  if (route.needs == Permission::open) return;
  const std::vector<std::string_view> known{route.parameters.begin(), route.parameters.end()};
  for (const auto& [name, value] : query) {
    if (std::ranges::find(known, name) == known.end()) {
      throw Problem{
          400,
          json::quote(name) + " is not a parameter of this route" + json::did_you_mean(name, known),
          name};
    }
  }
}

}  // namespace

void Router::add(Route route) { routes_.push_back(std::move(route)); }

Response Router::answer(const Request& request, bool on_loopback) const {
  try {
    return dispatch(request, on_loopback);
  } catch (const Problem& problem) {
    return problem.response();
  } catch (const json::Unreadable& error) {
    return Problem{400, error.what()}.response();
  } catch (const StaleVersion& error) {
    return Problem{412, error.what()}.response();
  } catch (const json::Invalid& error) {
    return Problem{422, error.what(), std::string{error.field()}}.response();
  } catch (const InvalidSettings& error) {
    return Problem{422, error.what(), std::string{error.field()}}.response();
  } catch (const std::exception& error) {
    support::log_error("{} {} failed: {}", request.method, request.path, error.what());
    return Problem{500, "the request failed; the service's log says why"}.response();
  }
}

Response Router::dispatch(const Request& request, bool on_loopback) const {
  std::string allowed;
  for (const Route& route : routes_) {
    const std::optional<std::string_view> pool = match_path(route.pattern, request.path);
    if (!pool) continue;
    if (route.method == request.method || (route.method == "GET" && request.method == "HEAD")) {
      Caller caller = access_->admit(request, route.needs, *pool, on_loopback);
      check_parameters(route, request.query);
      return route.handler({request, std::move(caller), std::string{*pool}});
    }
    allowed += (allowed.empty() ? "" : ", ") + route.method;
  }
  if (allowed.empty()) throw Problem{404, "there is nothing at this path"};
  Response response = Problem{405, "this path takes only " + allowed}.response();
  response.headers.emplace("Allow", allowed);
  return response;
}

}  // namespace dynpool::http
