#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "json/node.hpp"

// All that reaches the terminal goes through here, where control characters are made harmless.
namespace dynpool::cli {

/// One line of the result, on standard output.
void print(std::string_view line = {});

/// One line about the run, on standard error: progress, a warning or a failure.
void remark(std::string_view line);

/// In ASCII. Indented, unless it is one of a stream of documents.
void print_json(const json::Json& document, bool one_line = false);

/// Throws if standard output could not take all that was printed.
void flush_output();

/// Wipes a terminal for the next picture, or else leaves an empty line after the last.
void start_frame(bool first);

/// A remark that changes. A terminal shows only the latest, and none once this is gone.
class StatusLine {
 public:
  StatusLine();
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine();

  /// A log gets one line for each `step` in place of every text.
  void show(std::string_view text, int step);

 private:
  bool terminal_;
  int step_ = -1;
};

/// A value for people: a string without its quotes, "-" for null or "", and JSON for the rest.
std::string shown(const json::Node& value);

/// A measured number of seconds, to about two digits: "250us", "1.2s".
std::string shown_seconds(const json::Node& seconds);

/// A measured number of events a second.
std::string shown_rate(const json::Node& rate);

/// An RFC 3339 time, cut to the second.
std::string shown_time(const json::Node& time);

class Table {
 public:
  struct Column {
    std::string title;
    bool numeric = false;
  };

  explicit Table(std::vector<Column> columns);

  /// One cell for each column.
  void add(std::vector<std::string> cells);
  bool empty() const { return rows_.size() == 1; }
  void print() const;
  /// Prints `instead` if there are no rows.
  void print_or(std::string_view instead) const { empty() ? cli::print(instead) : print(); }

 private:
  std::vector<Column> columns_;
  /// The titles come first.
  std::vector<std::vector<std::string>> rows_;
};

/// A column that is aligned to the right.
inline Table::Column numbers(std::string title) { return {std::move(title), true}; }

}  // namespace dynpool::cli
