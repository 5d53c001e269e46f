#include <gmock/gmock.h>
#include <httplib.h>

#include <atomic>
#include <thread>

#include "http/client.hpp"
#include "notify/dispatcher.hpp"
#include "support/child_process.hpp"
#include "support/temp_dir.hpp"

namespace dynpool::test {
namespace {

/// A key, and a certificate for `name` that is its own authority.
class SelfSigned {
 public:
  explicit SelfSigned(const std::string& name) {
    const Finished made =
        run({"openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=test",
             "-addext", "subjectAltName=" + name, "-keyout", key(), "-out", certificate()});
    if (made.status != 0) throw std::runtime_error{made.err};
  }

  std::string key() const { return folder_.path() / "key.pem"; }
  std::string certificate() const { return folder_.path() / "certificate.pem"; }

 private:
  TempDir folder_;
};

/// Answers a POST with its body.
class HttpsServer {
 public:
  explicit HttpsServer(const SelfSigned& identity, const char* client_authority = nullptr)
      : server_{identity.certificate().c_str(), identity.key().c_str(), client_authority},
        port_{server_.bind_to_any_port("127.0.0.1")} {
    server_.Post("/", [this](const httplib::Request& request, httplib::Response& response) {
      ++posts_;
      response.set_content(request.body, "text/plain");
    });
    thread_ = std::jthread{[this] { server_.listen_after_bind(); }};
    EXPECT_TRUE(eventually([this] { return server_.is_running(); }));
  }
  HttpsServer(const HttpsServer&) = delete;
  HttpsServer& operator=(const HttpsServer&) = delete;
  ~HttpsServer() { server_.stop(); }

  int posts() const { return posts_; }
  http::Url url(const std::string& host = "127.0.0.1") const { return {true, host, port_}; }

  /// "echoed", or the client's error.
  std::string post(const http::TlsFiles& tls, const std::string& host = "127.0.0.1") const {
    const std::string body(100'000, 'x');
    try {
      const http::Response response = http::fetch(
          {.method = "POST", .url = url(host), .body = body, .tls = tls, .timeout = patience});
      return response.body == body ? "echoed" : "garbled";
    } catch (const http::ClientError& error) {
      return error.what();
    }
  }

 private:
  std::atomic<int> posts_ = 0;
  httplib::SSLServer server_;
  int port_;
  std::jthread thread_;
};

TEST(Https, TrustsOnlyTheGivenAuthority) {
  const SelfSigned identity{"IP:127.0.0.1"};
  const SelfSigned stranger{"IP:127.0.0.1"};
  const HttpsServer server{identity};
  EXPECT_THAT(server.post({}), testing::HasSubstr("certificate is not trusted"));
  EXPECT_THAT(server.post({stranger.certificate()}),
              testing::HasSubstr("certificate is not trusted"));
  EXPECT_EQ(server.post({"absent.pem"}), "cannot read the CA file: No such file or directory");
  EXPECT_EQ(server.posts(), 0);
  EXPECT_EQ(server.post({identity.certificate()}), "echoed");
}

TEST(Https, ChecksTheNameOrAddressOnTheCertificate) {
  const SelfSigned by_name{"DNS:localhost"};
  const HttpsServer named{by_name};
  EXPECT_EQ(named.post({by_name.certificate()}, "localhost"), "echoed");
  EXPECT_THAT(named.post({by_name.certificate()}), testing::HasSubstr("IP address mismatch"));

  const SelfSigned by_address{"IP:127.0.0.1"};
  EXPECT_THAT(HttpsServer{by_address}.post({by_address.certificate()}, "localhost"),
              testing::HasSubstr("hostname mismatch"));
}

TEST(Https, PresentsAClientCertificate) {
  const SelfSigned identity{"IP:127.0.0.1"};
  const SelfSigned client{"DNS:client"};
  const HttpsServer server{identity, client.certificate().c_str()};
  EXPECT_NE(server.post({identity.certificate()}), "echoed");
  EXPECT_EQ(server.post({identity.certificate(), client.certificate(), client.key()}), "echoed");
}

TEST(Https, AChannelDeliversOnlyToAServerThatItTrusts) {
  const SelfSigned identity{"IP:127.0.0.1"};
  const HttpsServer server{identity};
  notify::Dispatcher dispatcher{"shop", "host"};
  dispatcher.configure(
      {{.name = "wary", .url = server.url()},
       {.name = "trusting", .url = server.url(), .tls = {identity.certificate()}}});
  dispatcher.notify({});
  const auto count = [&](std::size_t family, std::size_t channel) {
    return dispatcher.collect().at(family).metric.at(channel).counter.value;
  };
  ASSERT_TRUE(eventually([&] { return count(0, 2) == 1 && count(1, 1) >= 1; }));
  EXPECT_EQ(server.posts(), 1);
}

}  // namespace
}  // namespace dynpool::test
