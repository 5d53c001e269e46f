#include "json/suggest.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace dynpool::json {
namespace {

constexpr std::size_t longest_word = 64;

/// Makes max_pool_size, max-pool-size and MaxPoolSize one word.
std::string fold_spelling(std::string_view word) {
  std::string folded;
  for (const char c : word.substr(0, longest_word)) {
    if (c == '_' || c == '-' || c == ' ') continue;
    folded += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return folded;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i <= b.size(); ++i) {
      const std::size_t replace = diagonal + (c == b[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replace, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string did_you_mean(std::string_view word, std::span<const std::string_view> names) {
  const std::string typed = fold_spelling(word);
  std::string_view best;
  std::size_t least = std::string::npos;
  for (const std::string_view name : names) {
    const std::string candidate = fold_spelling(name);
    const std::size_t distance = edit_distance(typed, candidate);
    const bool part = typed.size() >= 3 && candidate.find(typed) != std::string::npos;
    const bool close = distance <= std::max<std::size_t>(2, (typed.size() + 1) / 3);
    if ((part || close) && distance < least) {
      best = name;
      least = distance;
    }
  }
  return best.empty() ? "" : "; did you mean \"" + std::string{best} + "\"?";
}

}  // namespace dynpool::json
