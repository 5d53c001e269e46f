#include "output.hpp"

#include <spdlog/fmt/fmt.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>
#include <utility>

#include "support/text.hpp"
#include "wording.hpp"

namespace dynpool::cli {
namespace {

constexpr const char* wipe_screen = "\x1b[H\x1b[J";
constexpr const char* wipe_line = "\r\x1b[K";

/// In cells of a terminal, of which a Chinese character takes two. fmt knows, and tells by how
/// much it pads.
std::size_t width_of(std::string_view text) {
  const std::size_t ample = 2 * text.size();
  return ample - (fmt::formatted_size("{:<{}}", text, ample) - text.size());
}

}  // namespace

void print(std::string_view line) { std::cout << support::printable(line) << '\n'; }

void remark(std::string_view line) { std::cerr << support::printable(line) + '\n'; }

void print_json(const json::Json& document, bool one_line) {
  std::cout << document.dump(one_line ? -1 : 2, ' ', /*ensure_ascii=*/true,
                             json::Json::error_handler_t::replace)
            << '\n';
}

void flush_output() {
  if (!std::cout.flush()) throw std::runtime_error{"cannot write to standard output"};
}

void start_frame(bool first) {
  if (::isatty(STDOUT_FILENO) != 0) {
    std::cout << wipe_screen;
  } else if (!first) {
    print();
  }
}

StatusLine::StatusLine() : terminal_{::isatty(STDERR_FILENO) != 0} {}

StatusLine::~StatusLine() {
  if (terminal_) std::cerr << wipe_line;
}

void StatusLine::show(std::string_view text, int step) {
  if (terminal_) {
    std::cerr << wipe_line + support::printable(text);
  } else if (std::exchange(step_, step) != step) {
    remark(text);
  }
}

std::string shown(const json::Node& value) {
  if (value.is_null()) return "-";
  const std::string text = value.value().is_string() ? value.text() : json::dump(value.value());
  return text.empty() ? "-" : text;
}

std::string shown_seconds(const json::Node& seconds) {
  return wording::roughly(AnyDuration{std::chrono::duration<double>{seconds.number()}});
}

std::string shown_rate(const json::Node& rate) { return fmt::format("{:.1f}", rate.number()); }

std::string shown_time(const json::Node& time) {
  return time.text().substr(0, std::string_view{"2026-03-01T09:30:00"}.size()) + 'Z';
}

Table::Table(std::vector<Column> columns) : columns_{std::move(columns)}, rows_(1) {
  for (const Column& column : columns_) rows_.front().push_back(column.title);
}

void Table::add(std::vector<std::string> cells) {
  for (std::string& cell : cells) cell = support::printable(cell);
  rows_.push_back(std::move(cells));
}

void Table::print() const {
  std::vector<std::string> lines(rows_.size());
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    std::size_t width = 0;
    for (const auto& row : rows_) width = std::max(width, width_of(row.at(column)));
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      const std::string& cell = rows_[row][column];
      const std::string padding(width - width_of(cell), ' ');
      lines[row] += columns_[column].numeric ? padding + cell : cell + padding;
      lines[row] += "  ";
    }
  }
  for (const std::string& line : lines) cli::print(line.substr(0, line.find_last_not_of(' ') + 1));
}

}  // namespace dynpool::cli
