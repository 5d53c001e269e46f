#include "changes/announce.hpp"

#include <spdlog/fmt/fmt.h>

namespace dynpool::changes {
namespace {

std::string list_changes(const ChangeRecord& record) {
  std::string text;
  for (const FieldChange& change : record.changes) {
    text += fmt::format("{}{} {} -> {}", text.empty() ? "" : ", ", change.field->name,
                        to_string(change.old_value), to_string(change.new_value));
  }
  if (text.empty()) text = "no effective setting moved";
  return record.note.empty() ? text : fmt::format("{} ({})", text, record.note);
}

}  // namespace

std::string describe(const std::string& pool, const ChangeRecord& record) {
  return fmt::format("pool {}, version {}, by {} ({}): {}{}{}", pool, record.version, record.actor,
                     to_string(record.origin), list_changes(record),
                     record.reason.empty() ? "" : "; reason: ", record.reason);
}

Notice change_notice(const std::string& pool, const ChangeRecord& record) {
  Notice notice{.kind = Notice::Kind::changed, .name = "SettingsChanged", .pool = pool};
  notice.summary = fmt::format("{}, by {}", list_changes(record), record.actor);
  if (record.actor == guard_actor) notice.severity = "warning";
  notice.description = record.reason;
  notice.details = {{"actor", record.actor},
                    {"origin", std::string{to_string(record.origin)}},
                    {"version", std::to_string(record.version)}};
  notice.time = notice.since = record.time;
  return notice;
}

}  // namespace dynpool::changes
