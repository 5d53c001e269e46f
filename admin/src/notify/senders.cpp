#include "notify/senders.hpp"

#include <array>
#include <charconv>
#include <cstdint>
#include <utility>

#include "support/log.hpp"

namespace dynpool::notify {
namespace {

/// Zero if the header is absent, or is a date.
Duration retry_after_of(const http::Response& response) {
  const std::string_view header = http::value_of(response.headers, "retry-after");
  std::uint32_t count = 0;
  std::from_chars(header.begin(), header.end(), count);
  return std::chrono::seconds{count};
}

void log_notice(const Notice& notice) {
  std::string line = fmt::format("{} {}", notice.name, to_string(notice.kind));
  if (!notice.pool.empty()) line += " in pool " + notice.pool;
  line += ": " + notice.summary;
  if (!notice.description.empty()) line += " " + notice.description;
  const bool firing = notice.kind == Notice::Kind::firing;
  support::log_line(firing ? support::LogLevel::warning : support::LogLevel::info, line);
}

}  // namespace

Dialect dialect_of(ChannelType type) {
  constexpr std::array dialects{webhook_dialect,  alertmanager_dialect, slack_dialect,
                                dingtalk_dialect, wecom_dialect,        feishu_dialect};
  static_assert(dialects.size() == channel_type_names.size());
  return dialects.at(static_cast<std::size_t>(type))();
}

Outcome judge_response(const Dialect& dialect, const http::Response& response) {
  const int status = response.status;
  if (status / 100 == 2) return dialect.judge == nullptr ? Outcome{} : dialect.judge(response);
  const bool passing = status >= 500 || status == 408 || status == 429;
  return {passing ? Outcome::Kind::try_again : Outcome::Kind::refused,
          fmt::format("the receiver answered HTTP {}", status), retry_after_of(response)};
}

Sender http_sender(ChannelConfig channel) {
  return
      [channel = std::move(channel)](std::span<const Notice> notices, const std::stop_token& stop) {
        const Dialect dialect = dialect_of(channel.type);
        http::ClientRequest request =
            dialect.format({channel, notices, std::chrono::system_clock::now()});
        request.method = "POST";
        request.tls = channel.tls;
        request.max_response_bytes = std::size_t{1} << 20U;
        try {
          return judge_response(dialect, http::fetch(request, stop));
        } catch (const http::ClientError& error) {
          return Outcome{Outcome::Kind::try_again, error.what()};
        }
      };
}

Sender callback_sender(NoticeCallback callback) {
  return [callback = std::move(callback)](std::span<const Notice> notices, const std::stop_token&) {
    callback(notices.front());
    return Outcome{};
  };
}

Sender log_sender() { return callback_sender(log_notice); }

}  // namespace dynpool::notify
