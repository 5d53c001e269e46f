#include "json/json.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include <spdlog/fmt/fmt.h>
#include <nlohmann/json.hpp>

#include "support/text.hpp"

namespace dynpool::json {
namespace {

[[noreturn]] void refuse_at(std::string_view text, std::size_t offset, std::string_view cause) {
  const std::string_view before = text.substr(0, offset);
  const std::size_t line_start = before.rfind('\n') + 1;
  throw Unreadable{fmt::format("line {}, column {}: {}", std::ranges::count(before, '\n') + 1,
                               before.size() - line_start + 1, cause)};
}

/// The library's explanation, without its own prefix and without the input that it quotes.
std::string_view explanation(std::string_view message) {
  const std::size_t start = message.find(" - ");
  if (start == std::string_view::npos) return "the number is too large";
  message.remove_prefix(start + 3);
  if (message.starts_with("invalid literal")) {
    return "this is not JSON, in which keys and text need double quotes and comments start with //";
  }
  return message.substr(0, message.find("; last read"));
}

/// Walks a document without building it, and throws at the first thing that the parser proper
/// would take in silence or at great cost.
class Inspector final : public nlohmann::json_sax<Json> {
 public:
  Inspector(std::string_view text, std::size_t max_values) : text_{text}, max_values_{max_values} {}

  bool null() override { return count(); }
  bool boolean(bool /*value*/) override { return count(); }
  bool number_integer(number_integer_t /*value*/) override { return count(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return count(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return count(); }
  bool string(string_t& /*value*/) override { return count(); }
  bool binary(binary_t& /*value*/) override { return count(); }
  bool start_object(std::size_t /*size*/) override { return enter(); }
  bool start_array(std::size_t /*size*/) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(string_t& key) override {
    Level& level = levels_.back();
    level.key = key;
    if (!level.keys.insert(key).second) throw Unreadable{"duplicate key " + quote(path())};
    if (level.keys.size() > max_members) {
      throw Unreadable{fmt::format("an object has more than {} keys", max_members)};
    }
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::size_t offset = std::clamp<std::size_t>(position, 1, text_.size() + 1) - 1;
    if (offset == text_.size()) refuse_at(text_, offset, "the text ends before the document does");
    const std::size_t previous = text_.substr(0, offset).find_last_not_of(" \t\r\n");
    const bool closes = text_[offset] == '}' || text_[offset] == ']';
    if (closes && previous != std::string_view::npos && text_[previous] == ',') {
      refuse_at(text_, previous, "remove the comma after the last item");
    }
    refuse_at(text_, offset, explanation(error.what()));
  }

 private:
  struct Level {
    std::set<std::string> keys;
    std::string key;
  };

  bool count() {
    if (++values_ > max_values_) throw Unreadable{fmt::format("more than {} values", max_values_)};
    return true;
  }

  bool enter() {
    if (levels_.size() == max_depth) {
      throw Unreadable{fmt::format("nested more than {} levels deep", max_depth)};
    }
    levels_.emplace_back();
    return count();
  }

  bool leave() {
    levels_.pop_back();
    return true;
  }

  std::string path() const {
    std::string joined;
    for (const Level& level : levels_) {
      if (!level.keys.empty()) joined += (joined.empty() ? "" : ".") + level.key;
    }
    return joined;
  }

  std::string_view text_;
  std::size_t max_values_;
  std::size_t values_ = 0;
  std::vector<Level> levels_;
};

}  // namespace

Json parse(std::string_view text, std::size_t max_bytes, std::size_t max_values) {
  if (text.size() > max_bytes) throw Unreadable{fmt::format("larger than {} bytes", max_bytes)};
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) {
    throw Unreadable{"empty where a JSON document was expected"};
  }
  if (const std::size_t nul = text.find('\0'); nul != std::string_view::npos) {
    refuse_at(text, nul, "a NUL byte; the text must be UTF-8, not UTF-16");
  }
  Inspector inspector{text, max_values};
  Json::sax_parse(text, &inspector, Json::input_format_t::json, /*strict=*/true,
                  /*ignore_comments=*/true);
  return Json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
}

std::string dump(const Json& value) {
  return value.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

std::string quote(std::string_view text) { return dump(support::shorten(text, 128)); }

}  // namespace dynpool::json
