#include "http/problem.hpp"

#include <nlohmann/json.hpp>

#include "json/json.hpp"

namespace dynpool::http {
namespace {

const char* title_of(int status) {
  switch (status) {
    case 400:
      return "Bad Request";
    case 401:
      return "Unauthorized";
    case 403:
      return "Forbidden";
    case 404:
      return "Not Found";
    case 405:
      return "Method Not Allowed";
    case 408:
      return "Request Timeout";
    case 409:
      return "Conflict";
    case 412:
      return "Precondition Failed";
    case 413:
      return "Content Too Large";
    case 414:
      return "URI Too Long";
    case 415:
      return "Unsupported Media Type";
    case 422:
      return "Unprocessable Content";
    case 431:
      return "Request Header Fields Too Large";
    case 503:
      return "Service Unavailable";
    case 507:
      return "Insufficient Storage";
    default:
      return status < 500 ? "Client Error" : "Internal Server Error";
  }
}

}  // namespace

Problem::Problem(int status, const std::string& detail, const std::string& field)
    : std::runtime_error{detail}, status_{status}, field_{field} {}

Response Problem::response() const {
  json::Json document{{"type", "about:blank"},
                      {"title", title_of(status_)},
                      {"status", status_},
                      {"detail", what()}};
  if (const std::string field = field_.what(); !field.empty()) document["field"] = field;
  Response response{status_, json::dump(document) + '\n', "application/problem+json"};
  if (status_ == 401) response.headers.emplace("WWW-Authenticate", "Bearer");
  return response;
}

}  // namespace dynpool::http
