#include "http/codec.hpp"

#include <httplib.h>

#include <csignal>
#include <utility>

#include "support/text.hpp"

namespace dynpool::http {
namespace {

class WireStream final : public httplib::Stream {
 public:
  explicit WireStream(Wire wire) : wire_{std::move(wire)} {}

  ssize_t read(char* data, std::size_t size) override {
    return static_cast<ssize_t>(wire_.read({data, size}));
  }
  ssize_t write(const char* data, std::size_t size) override {
    wire_.write({data, size});
    return static_cast<ssize_t>(size);
  }

  bool is_readable() const override { return true; }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  socket_t socket() const override { return INVALID_SOCKET; }
#ifdef CPPHTTPLIB_VERSION_NUM
  bool wait_readable() const override { return true; }
  bool wait_writable() const override { return true; }
  time_t duration() const override { return 0; }
#else
  bool is_writable() const override { return true; }
#endif

 private:
  Wire wire_;
};

/// Reads from `input` and writes to `output`.
Wire memory_wire(std::string_view input, std::string& output) {
  return {.read =
              [input](std::span<char> buffer) mutable {
                const std::size_t size = input.copy(buffer.data(), buffer.size());
                input.remove_prefix(size);
                return size;
              },
          .write = [&output](std::string_view bytes) { output += bytes; }};
}

class ServerSide final : public httplib::Server {
 public:
  using Answer = std::function<void(const httplib::Request&, httplib::Response&)>;

  /// Never destroyed, since a server may outlive any static.
  static ServerSide& instance() {
    static ServerSide* const side = [] {
      // The library's constructor makes the whole process ignore SIGPIPE.
      struct sigaction disposition{};
      sigaction(SIGPIPE, nullptr, &disposition);
      auto made = std::make_unique<ServerSide>();
      sigaction(SIGPIPE, &disposition, nullptr);
      return made.release();
    }();
    return *side;
  }

  ServerSide() {
    set_pre_routing_handler([](const httplib::Request& request, httplib::Response& response) {
      (*current_answer)(request, response);
      return HandlerResponse::Handled;
    });
    set_exception_handler(
        [](const auto&, auto&, const std::exception_ptr& error) { std::rethrow_exception(error); });
  }

  std::string serve(std::string_view head, const Answer& answer) {
    std::string output;
    WireStream stream{memory_wire(head, output)};
    bool closed = false;
    current_answer = &answer;
#ifdef CPPHTTPLIB_VERSION_NUM
    process_request(stream, "", 0, "", 0, true, closed, nullptr);
#else
    process_request(stream, true, closed, nullptr);
#endif
    return output;
  }

 private:
  static inline thread_local const Answer* current_answer = nullptr;
};

class ClientSide final : public httplib::ClientImpl {
 public:
  ClientSide() : ClientImpl{""} { set_decompress(false); }

  bool send_over(Wire wire, httplib::Request& request, httplib::Response& response) {
#ifdef CPPHTTPLIB_VERSION_NUM
    set_path_encode(false);
    request.set_header("Expect", "");  // Or it would ask the socket whether to send the body.
#else
    set_url_encode(false);
#endif
    WireStream stream{std::move(wire)};
    httplib::Error error{};
    return process_request(stream, request, response, true, error);
  }
};

/// Older versions cut a parameter's value at a "?" or "=" in it.
std::string with_values_escaped(std::string_view target) {
  std::string result;
  char next_separator = '?';
  for (const char c : target) {
    const bool in_value = next_separator == '&';
    if (in_value && (c == '?' || c == '=')) {
      result += c == '?' ? "%3F" : "%3D";
    } else {
      result += c;
      if (c == next_separator) next_separator = c == '=' ? '&' : '=';
    }
  }
  return result;
}

/// All that the library is shown of a request. It is offered gzip alone because it would prefer
/// Brotli, at twenty times the cost.
std::string head_for_library(const RawRequest& request) {
  const bool gzip = value_of(request.headers, "accept-encoding").find("gzip") != std::string::npos;
  return request.method + " " + with_values_escaped(request.target) + " HTTP/1.1\r\n" +
         (gzip ? "Accept-Encoding: gzip\r\n" : "") + "Content-Length: 0\r\n\r\n";
}

void fill(httplib::Response& out, Response response) {
  response.headers.insert({{"Content-Type", response.content_type},
                           {"Cache-Control", "no-store"},
                           {"Cross-Origin-Resource-Policy", "same-origin"},
                           {"X-Content-Type-Options", "nosniff"}});
  for (const auto& [name, value] : response.headers) out.set_header(name, value);
  out.status = response.status;
  out.body = std::move(response.body);
}

/// Bounds what the library reads besides the body. It would keep any amount of that in memory,
/// and it matches the status line with a regular expression that recurses for each character.
class ResponseGuard {
 public:
  void on_read(std::string_view bytes) {
    constexpr std::size_t max_status_line_bytes = 256;
    pending_ += bytes;
    if (pending_.size() > 4 * max_head_bytes) throw ClientError{"the response's head is too long"};
    if (in_body_) return;
    for (const char c : bytes) {
      line_ += c;
      if (c == '\n') line_.clear();
      if (line_.size() > max_status_line_bytes && line_.starts_with("HTTP/")) {
        throw ClientError{"the response's status line is too long"};
      }
    }
  }

  void on_body() {
    in_body_ = true;
    pending_.clear();
  }

  /// Older versions fail on the trailers that may follow it, as those of etcd's errors do.
  bool saw_last_chunk() const { return in_body_ && pending_.starts_with("\r\n0\r\n"); }

 private:
  std::string pending_;
  std::string line_;
  bool in_body_ = false;
};

httplib::Request request_for_library(const ClientRequest& request) {
  const Url& url = request.url;
  Fields headers = request.headers;
  // Some servers choose a site by the exact Host, which has no default port in it.
  std::string host = url.authority();
  if (url.port == (url.tls ? 443 : 80)) host.erase(host.rfind(':'));
  headers.insert({{"Host", host}, {"User-Agent", "dynpool"}, {"Accept-Encoding", "identity"}});
  if (!request.body.empty()) headers.emplace("Content-Type", "application/json");
  if (!url.credentials.empty()) {
    headers.emplace("Authorization", "Basic " + support::base64(url.credentials));
  }
  httplib::Request out;
  out.method = request.method;
  out.path = url.target.starts_with('/') ? url.target : "/" + url.target;
  out.body = request.body;
  for (const auto& [name, value] : headers) out.set_header(name, value);
  return out;
}

/// Has the library build its function-local statics before any of the user's globals. They are
/// then destroyed after those, and so after a global server has stopped using them.
[[gnu::constructor(101)]] void build_library_statics() {
  std::string ignored;
  exchange({}, memory_wire(refuse({500, ""}), ignored));
}

}  // namespace

std::string respond(RawRequest request, const std::function<Response(const Request&)>& answer) {
  bool understood = false;
  std::string bytes = ServerSide::instance().serve(
      head_for_library(request), [&](const httplib::Request& in, httplib::Response& out) {
        understood = true;
        Fields query{in.params.begin(), in.params.end()};
        if (query.size() != in.params.size()) {
          fill(out, Problem{400, "a query parameter is given twice"}.response());
          return;
        }
        fill(out, answer({in.method, in.path, std::move(query), std::move(request.headers),
                          std::move(request.body)}));
      });
  if (!understood) return refuse({400, "the request's method or address cannot be read"});
  return bytes;
}

std::string refuse(const Problem& problem) {
  return ServerSide::instance().serve(
      head_for_library({}),
      [&](const auto&, httplib::Response& out) { fill(out, problem.response()); });
}

Response exchange(const ClientRequest& request, const Wire& wire) {
  ResponseGuard guard;
  const auto guarded_read = [&](std::span<char> buffer) {
    const std::size_t size = wire.read(buffer.first(std::min(buffer.size(), max_head_bytes)));
    guard.on_read({buffer.data(), size});
    return size;
  };

  Response response;
  bool ended_by_receiver = false;
  httplib::Response in;
  httplib::Request out = request_for_library(request);
  out.content_receiver = [&](const char* data, std::size_t size, auto /*offset*/, auto /*total*/) {
    guard.on_body();
    if (request.receiver && in.status / 100 == 2) {
      ended_by_receiver = !request.receiver({data, size});
      return !ended_by_receiver;
    }
    if (response.body.size() + size > request.max_response_bytes) {
      throw ClientError{"the response is longer than " +
                        std::to_string(request.max_response_bytes) + " bytes"};
    }
    response.body.append(data, size);
    return true;
  };
  if (!ClientSide{}.send_over({guarded_read, wire.write}, out, in) && !ended_by_receiver &&
      !guard.saw_last_chunk()) {
    throw ClientError{"the response was cut short, or is not HTTP"};
  }

  response.status = in.status;
  response.content_type = in.get_header_value("Content-Type");
  for (const auto& [name, value] : in.headers) response.headers[support::lowercase(name)] = value;
  return response;
}

}  // namespace dynpool::http
