#include "change.hpp"

#include <spdlog/fmt/fmt.h>

#include <nlohmann/json.hpp>

#include "guard.hpp"
#include "output.hpp"

namespace dynpool::cli {
namespace {

void add_terms(const Arguments& arguments, http::Fields& query) {
  for (const std::string term : {"guard", "for"}) {
    if (const auto length = arguments.duration("--" + term)) query[term] = format_duration(*length);
  }
  if (const auto reason = arguments.text("--reason")) query["reason"] = *reason;
  if (arguments.has("--dry-run")) query["dryRun"] = "true";
  if (arguments.has("--no-persist")) query["persist"] = "false";
}

/// The pool's ETag, with which the server closes the gap between this look and the change.
std::string etag_at(const Reply& pool, std::int64_t expected) {
  const std::int64_t version = pool.at("version").integer();
  if (version == expected) return pool.etag;
  throw Failure{Exit::stale, fmt::format("{} is at version {}, not {}; nothing has changed",
                                         pool.at("name").text(), version, expected)};
}

void print_change(const Reply& reply, const Arguments& arguments) {
  Table table{{{"SETTING"}, {"OLD"}, {"NEW"}}};
  for (const json::Node& change : reply.at("changes").items()) {
    table.add({shown(change.at("field")), shown(change.at("old")), shown(change.at("new"))});
  }
  table.print_or("No effective value differs.");
  if (reply.at("dryRun").flag()) {
    print(fmt::format("Dry run: {} stays at version {}.", shown(reply.at("name")),
                      shown(reply.at("version"))));
    return;
  }
  const auto lifetime = arguments.duration("--for");
  print(fmt::format(
      "{} is at version {}. {}{}", shown(reply.at("name")), shown(reply.at("version")),
      lifetime ? "The change ends in " + format_duration(*lifetime) + ". " : "",
      reply.at("persisted").flag() ? "It is persisted." : "It will not outlast a restart."));
}

/// The reply to a change, with the pool in it brought up to date.
json::Json updated(const Reply& reply, const Reply& pool) {
  json::Json document = *reply.document;
  document.update(*pool.document);
  return document;
}

}  // namespace

std::vector<Parameter> with_change_options(std::vector<Parameter> parameters) {
  parameters.insert(parameters.end(),
                    {{"--guard", "DURATION", "Watch for this long, and revert if things get worse"},
                     {"--no-wait", "", "Leave the guard to it, and do not wait for its verdict"},
                     {"--for", "DURATION", "End the change by itself after this long"},
                     {"--reason", "TEXT", "Goes to the history"},
                     {"--dry-run", "", "Show the result and change nothing"},
                     {"--if-version", "N", "Refuse unless the pool is still at this version"},
                     {"--no-persist", "", "Do not write the change to the state file"}});
  return parameters;
}

Exit make_change(const Server& server, const Arguments& arguments, http::Request request) {
  add_terms(arguments, request.query);
  if (const auto version = arguments.count("--if-version")) {
    request.headers["If-Match"] = etag_at(server.get(pool_path(arguments)), *version);
  }
  const Reply reply = server.send(request);
  const bool as_json = arguments.has("--json");
  if (!as_json) {
    print_change(reply, arguments);
    remark_on_warnings(reply.root());
  }

  const bool waits = request.query.contains("guard") && !arguments.has("--dry-run") &&
                     !arguments.has("--no-wait") && is_guarded(reply);
  if (!waits) {
    if (as_json) print_json(*reply.document);
    return Exit::ok;
  }
  const Reply pool = await_verdict(server, reply);
  if (as_json) {
    print_json(updated(reply, pool));
  } else {
    print_verdict(pool.at("guard"));
  }
  return pool.at("guard").at("state").text() == "reverted" ? Exit::reverted : Exit::ok;
}

void remark_on_warnings(const json::Node& pool) {
  for (const json::Node& warning : pool.at("warnings").items()) {
    remark(fmt::format("warning: {}", shown(warning.at("message"))));
  }
}

}  // namespace dynpool::cli
