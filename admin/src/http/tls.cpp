#include "http/tls.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <array>
#include <memory>
#include <system_error>
#include <utility>

#include "http/socket.hpp"

namespace dynpool::http {
namespace {

ClientError tls_failure(const std::string& what) {
  const unsigned long code = ERR_peek_error();
  ERR_clear_error();
  if (ERR_SYSTEM_ERROR(code)) {
    return ClientError{what + ": " + std::generic_category().message(ERR_GET_REASON(code))};
  }
  const char* reason = ERR_reason_error_string(code);
  return ClientError{reason == nullptr ? what : what + ": " + reason};
}

void require_tls(bool success, const char* otherwise) {
  if (!success) throw tls_failure(otherwise);
}

using TlsContext = std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)>;

TlsContext make_context(const TlsFiles& files) {
  // A global server may still be sending while exit handlers run.
  OPENSSL_init_ssl(OPENSSL_INIT_NO_ATEXIT, nullptr);
  ERR_clear_error();
  TlsContext owner{SSL_CTX_new(TLS_client_method()), SSL_CTX_free};
  SSL_CTX* context = owner.get();
  require_tls(context != nullptr, "cannot set up TLS");
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  // The default would ask the terminal for an encrypted key's password.
  SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return -1; });
  const int trusted = files.ca_file.empty()
                          ? SSL_CTX_set_default_verify_paths(context)
                          : SSL_CTX_load_verify_file(context, files.ca_file.c_str());
  require_tls(trusted == 1, "cannot read the CA file");
  if (!files.cert_file.empty()) {
    require_tls(SSL_CTX_use_certificate_chain_file(context, files.cert_file.c_str()) == 1,
                "cannot read the client certificate");
    require_tls(SSL_CTX_use_PrivateKey_file(context, files.key_file.c_str(), SSL_FILETYPE_PEM) == 1,
                "cannot read the client key");
  }
  return owner;
}

/// OpenSSL works on memory here. Given the socket, it would know no deadline and raise SIGPIPE.
class TlsSession {
 public:
  TlsSession(Wire wire, std::string host, const TlsFiles& files)
      : wire_{std::move(wire)}, ssl_{SSL_new(make_context(files).get()), SSL_free} {
    require_tls(ssl_ != nullptr, "cannot set up TLS");
    SSL* ssl = ssl_.get();
    SSL_set_bio(ssl, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    SSL_set_hostflags(ssl, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    require_tls(SSL_set1_host(ssl, host.c_str()) == 1, "cannot set up TLS");
    if (!is_ip_address(host)) {
      SSL_ctrl(ssl, SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, host.data());
    }
    require_tls(drive([ssl] { return SSL_connect(ssl); }) > 0, "the TLS handshake was cut short");
  }

  std::size_t read(std::span<char> buffer) {
    return drive(
        [&] { return SSL_read(ssl_.get(), buffer.data(), static_cast<int>(buffer.size())); });
  }

  void write(std::string_view bytes) {
    const auto encrypt = [&] {
      return SSL_write(ssl_.get(), bytes.data(), static_cast<int>(bytes.size()));
    };
    require_tls(bytes.empty() || drive(encrypt) > 0, "the connection was closed");
  }

 private:
  /// Repeats `step` and carries its bytes until it succeeds. Returns 0 if the peer has closed.
  std::size_t drive(const std::function<int()>& step) {
    while (true) {
      const int result = step();
      const int error = SSL_get_error(ssl_.get(), result);
      if (error == SSL_ERROR_ZERO_RETURN) return 0;
      if (error != SSL_ERROR_NONE && error != SSL_ERROR_WANT_READ) fail();
      flush();
      if (result > 0) return static_cast<std::size_t>(result);
      const std::size_t size = wire_.read(buffer_);
      if (size == 0) return 0;
      BIO_write(SSL_get_rbio(ssl_.get()), buffer_.data(), static_cast<int>(size));
    }
  }

  void flush() {
    std::size_t size = 0;
    while (BIO_read_ex(SSL_get_wbio(ssl_.get()), buffer_.data(), buffer_.size(), &size) == 1) {
      wire_.write({buffer_.data(), size});
    }
  }

  [[noreturn]] void fail() const {
    const long verdict = SSL_get_verify_result(ssl_.get());
    if (verdict == X509_V_OK) throw tls_failure("TLS failed");
    ERR_clear_error();
    throw ClientError{std::string{"the server's certificate is not trusted: "} +
                      X509_verify_cert_error_string(verdict)};
  }

  Wire wire_;
  std::unique_ptr<SSL, decltype(&SSL_free)> ssl_;
  std::array<char, SSL3_RT_MAX_PLAIN_LENGTH> buffer_{};
};

}  // namespace

Wire secure(Wire wire, const std::string& host, const TlsFiles& files) {
  const auto session = std::make_shared<TlsSession>(std::move(wire), host, files);
  return {.read = std::bind_front(&TlsSession::read, session),
          .write = std::bind_front(&TlsSession::write, session)};
}

}  // namespace dynpool::http
