// The chat services. Each gets the same plain text, in which nobody can be mentioned.

#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <spdlog/fmt/fmt.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <map>
#include <vector>

#include "json/node.hpp"
#include "notify/dialect.hpp"
#include "support/text.hpp"

namespace dynpool::notify {
namespace {

using std::chrono::minutes;
using std::chrono::seconds;

/// WeCom's limit, which is the lowest, and more than anyone reads in a chat.
constexpr std::size_t max_chat_bytes = 2048;

std::string replace_each(std::string_view text,
                         const std::map<char, std::string_view>& replacements) {
  std::string result;
  for (const char c : text) {
    const auto found = replacements.find(c);
    result += found == replacements.end() ? std::string_view{&c, 1} : found->second;
  }
  return result;
}

/// Always has the word "dynpool" in it, for robots with a keyword rule.
std::string chat_text(const Notice& notice) {
  std::string text = fmt::format("[dynpool] {}: {}", to_string(notice.kind), notice.name);
  if (!notice.pool.empty()) text += " in pool " + notice.pool;
  const std::string source = notice.service + " on " + notice.instance;
  for (const std::string& line : {source, notice.summary, notice.description}) {
    if (!line.empty()) text += '\n' + support::printable(line);
  }
  return text;
}

/// For services where "<" starts a mention and cannot be escaped: it gets a look-alike.
std::string disarmed_text(const Letter& letter) {
  return support::shorten(replace_each(chat_text(letter.notices.front()), {{'<', "\u2039"}}),
                          max_chat_bytes);
}

std::string signature(std::string_view key, std::string_view message) {
  const std::vector<unsigned char> bytes{message.begin(), message.end()};
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned int size = 0;
  HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()), bytes.data(), bytes.size(),
       digest.data(), &size);
  return support::base64(std::string{digest.begin(), digest.begin() + size});
}

template <class Unit>
std::string timestamp_in(const Letter& letter) {
  return std::to_string(std::chrono::floor<Unit>(letter.now.time_since_epoch()).count());
}

/// Reads the code under the first of `keys` that the response has. The message beside it is left
/// alone, since it may quote the address.
Outcome judge_code(const http::Response& response, std::initializer_list<std::string_view> keys,
                   std::initializer_list<std::int64_t> passing_codes) {
  try {
    const json::Json document = json::parse(response.body);
    for (const std::string_view key : keys) {
      const std::optional<json::Node> node = json::Node{document}.find(key);
      if (!node) continue;
      const std::int64_t code = node->integer();
      if (code == 0) return {};
      const bool passing = std::ranges::find(passing_codes, code) != passing_codes.end();
      return {passing ? Outcome::Kind::try_again : Outcome::Kind::refused,
              fmt::format("the service answered {} {}", key, code)};
    }
  } catch (const std::exception&) {
    // Whatever answered, it was not the service.
  }
  return {Outcome::Kind::try_again, "the answer does not say that the message was accepted"};
}

http::ClientRequest format_slack(const Letter& letter) {
  const std::string text =
      replace_each(support::shorten(chat_text(letter.notices.front()), max_chat_bytes),
                   {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}});
  return {.url = letter.channel.url, .body = json::dump({{"text", text}, {"mrkdwn", false}})};
}

http::ClientRequest format_wecom(const Letter& letter) {
  return {
      .url = letter.channel.url,
      .body = json::dump({{"msgtype", "text"}, {"text", {{"content", disarmed_text(letter)}}}})};
}

http::ClientRequest format_dingtalk(const Letter& letter) {
  http::ClientRequest request = format_wecom(letter);
  if (const std::string& secret = letter.channel.secret; !secret.empty()) {
    const std::string timestamp = timestamp_in<std::chrono::milliseconds>(letter);
    request.url = request.url.with_query("timestamp", timestamp)
                      .with_query("sign", signature(secret, timestamp + '\n' + secret));
  }
  return request;
}

http::ClientRequest format_feishu(const Letter& letter) {
  json::Json body{{"msg_type", "text"}, {"content", {{"text", disarmed_text(letter)}}}};
  if (const std::string& secret = letter.channel.secret; !secret.empty()) {
    const std::string timestamp = timestamp_in<seconds>(letter);
    body["timestamp"] = timestamp;
    body["sign"] = signature(timestamp + '\n' + secret, "");
  }
  return {.url = letter.channel.url, .body = json::dump(body)};
}

constexpr std::int64_t service_busy = -1;

Outcome judge_dingtalk(const http::Response& response) {
  constexpr std::int64_t too_fast = 410100;
  return judge_code(response, {"errcode"}, {service_busy, too_fast});
}

Outcome judge_wecom(const http::Response& response) {
  constexpr std::int64_t too_fast = 45009;
  return judge_code(response, {"errcode"}, {service_busy, too_fast});
}

Outcome judge_feishu(const http::Response& response) {
  constexpr std::int64_t too_fast = 11232;
  return judge_code(response, {"code", "StatusCode"}, {too_fast});
}

}  // namespace

Dialect slack_dialect() { return {format_slack, nullptr, {.limits = {{1, seconds{1}}}}}; }

Dialect dingtalk_dialect() {
  return {format_dingtalk, judge_dingtalk, {.limits = {{20, minutes{1}}}}};
}

Dialect wecom_dialect() { return {format_wecom, judge_wecom, {.limits = {{20, minutes{1}}}}}; }

Dialect feishu_dialect() {
  return {format_feishu, judge_feishu, {.limits = {{5, seconds{1}}, {100, minutes{1}}}}};
}

}  // namespace dynpool::notify
