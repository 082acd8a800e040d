#include "programs/lines/regex.hpp"

#include <charconv>

namespace argvet::lines {
namespace {

constexpr std::size_t kMostPatternBytes = 1024;
constexpr std::size_t kMostCopies = 1024;
constexpr std::size_t kMostGroupsAndBoundaries = 12;

#ifdef REG_ENHANCED
constexpr int kGnuExtensions = REG_ENHANCED;
#else
constexpr int kGnuExtensions = 0;
#endif

/// Rewrites a pattern of any dialect as an extended one.
class Translation {
 public:
  Translation(std::string_view pattern, Dialect dialect) : rest_(pattern), dialect_(dialect) {}

  std::string extended() {
    if (rest_.size() > kMostPatternBytes) throw NotFollowed{};
    if (dialect_ == Dialect::perl && rest_.starts_with("(?<=")) open_group(4);
    while (!rest_.empty()) dialect_ == Dialect::fixed ? add_literal(take()) : add_next();
    return result_;
  }

 private:
  char take() {
    if (rest_.empty()) throw NotFollowed{};
    const char next = rest_.front();
    rest_.remove_prefix(1);
    return next;
  }

  void add_next() {
    const bool is_last_group = rest_.starts_with("(?=") && rest_.find(')') + 1 == rest_.size();
    if (dialect_ == Dialect::perl && (rest_.starts_with("(?:") || is_last_group)) return open_group(3);
    const bool is_escaped = rest_.front() == '\\';
    if (is_escaped) take();
    const char c = take();
    if (contains("(){}|+?", c)) return is_escaped == (dialect_ == Dialect::basic) ? add_operator(c) : add_literal(c);
    if (is_escaped) return add_escape(c);
    if (c == '[') return add_bracket();
    const bool is_first = result_.empty() || contains("(|", last_operator_);
    const bool is_last = rest_.empty() || rest_.starts_with("\\)") || rest_.starts_with("\\|");
    const bool is_misplaced = dialect_ == Dialect::basic && (c == '^'   ? !is_first
                                                             : c == '$' ? !is_last
                                                                        : c == '*' && is_first);
    contains("*.^$", c) && !is_misplaced ? add_operator(c) : add_literal(c);
  }

  void open_group(std::size_t bytes) {
    rest_.remove_prefix(bytes);
    add_operator('(');
  }

  void add_operator(char c) {
    if (contains("*+?{", c) && (contains("*+?}^$", last_operator_) || (last_operator_ == ')' && c != '?')))
      throw NotFollowed{};
    if (c == '(' && ++groups_and_boundaries_ > kMostGroupsAndBoundaries) throw NotFollowed{};
    if (c == '{') {
      std::size_t most = 1;
      for (const std::string_view bound : Split(rest_.substr(0, rest_.find('}')), ','))
        std::from_chars(bound.data(), bound.data() + bound.size(), most);
      if (most > kMostCopies || (copies_ += most) > kMostCopies) throw NotFollowed{};
    }
    result_ += last_operator_ = c;
  }

  void add_literal(char c) { add_atom(concat({contains("\\.[(){}|+?*^$", c) ? "\\" : "", {&c, 1}})); }
  void add_atom(std::string_view atom) {
    result_ += atom;
    last_operator_ = ' ';
  }

  void add_escape(char c) {
    if (contains("bB<>", c)) {
      if (++groups_and_boundaries_ > kMostGroupsAndBoundaries) throw NotFollowed{};
      add_atom(concat({"\\", {&c, 1}}));
      last_operator_ = '^';
    } else if (!class_for(to_lower(c)).empty()) {
      add_atom(concat({c == to_lower(c) ? "[" : "[^", class_for(to_lower(c)), "]"}));
    } else if (!is_letter(c) && !is_digit(c)) {
      add_literal(c);
    } else if (c == 'r' || c == 't') {
      add_literal(c == 'r' ? '\r' : '\t');
    } else if (c != 'K' || dialect_ != Dialect::perl) {
      throw NotFollowed{};
    }
  }

  std::string_view class_for(char letter) const {
    if (letter == 'd' && dialect_ == Dialect::perl) return "0-9";
    return letter == 's' ? "[:space:]" : letter == 'w' ? "[:alnum:]_" : "";
  }

  void add_bracket() {
    std::string bracket = "[";
    if (rest_.starts_with('^')) bracket += take();
    do {
      if (rest_.starts_with("[:")) {
        while (!rest_.starts_with(']')) bracket += take();
      }
      const char c = take();
      if (c != '\\' || dialect_ != Dialect::perl) {
        bracket += c;
        continue;
      }
      const std::string_view members = class_for(take());
      if (members.empty()) throw NotFollowed{};
      bracket += members;
    } while (!rest_.starts_with(']'));
    add_atom(bracket + take());
  }

  std::string_view rest_;
  Dialect dialect_;
  std::string result_;
  /// A blank after anything else.
  char last_operator_ = ' ';
  std::size_t copies_ = 0;
  std::size_t groups_and_boundaries_ = 0;
};

}  // namespace

Regex::Regex(std::string_view pattern, Dialect dialect, bool ignores_case, Budget& budget) : budget_(&budget) {
  if (dialect == Dialect::perl && pattern.starts_with("(?i)")) {
    pattern.remove_prefix(4);
    ignores_case = true;
  }
  const std::string extended = pattern.empty() ? "^" : Translation(pattern, dialect).extended();
  budget.spend(cost::kPatternTable * (1 + extended.size()), {});
  auto compiled = std::make_unique<regex_t>();
  if (regcomp(compiled.get(), extended.c_str(), REG_EXTENDED | kGnuExtensions | (ignores_case ? REG_ICASE : 0)) != 0)
    throw NotFollowed{};
  compiled_.reset(compiled.release(), [](regex_t* done) {
    regfree(done);
    delete done;
  });
}

std::optional<Regex::Groups> Regex::find(const Line& line, std::size_t from) const {
  // A search that fails may start anew at each byte.
  budget_->spend(cost::kRecord + line.size() + cost::read(line.size()) * cost::match(line.size()), {});
  const std::string bytes = bytes_of(line);
  if (contains(bytes, '\0')) throw NotFollowed{};
  std::array<regmatch_t, Groups().size()> found{};
  if (regexec(compiled_.get(), bytes.c_str() + from, found.size(), found.data(), from > 0 ? REG_NOTBOL : 0) != 0)
    return std::nullopt;
  Groups groups;
  std::ranges::transform(found, groups.begin(), [&](const regmatch_t& group) {
    return group.rm_so < 0
               ? Span{}
               : Span{from + static_cast<std::size_t>(group.rm_so), from + static_cast<std::size_t>(group.rm_eo)};
  });
  return groups;
}

std::vector<Regex::Groups> Regex::find_all(const Line& line) const {
  std::vector<Groups> all;
  for (std::size_t from = 0; from <= line.size();) {
    const std::optional<Groups> groups = find(line, from);
    if (!groups) break;
    const Span whole = groups->front();
    if (whole.size() > 0 || all.empty() || all.back().front().end != whole.start) all.push_back(*groups);
    from = whole.end + (whole.size() == 0 ? 1 : 0);
  }
  return all;
}

bool Regex::substitute(Line& line, std::string_view replacement, std::size_t first, std::size_t last) const {
  Line result;
  std::size_t copied = 0;
  std::size_t number = 0;
  for (const Groups& groups : find_all(line)) {
    if (++number < first || number > last) continue;
    result.append(line, copied, groups[0].start - copied);
    copied = groups[0].end;
    for (std::size_t at = 0; at < replacement.size(); ++at) {
      const bool is_escaped = replacement[at] == '\\' && at + 1 < replacement.size();
      const char c = replacement[is_escaped ? ++at : at];
      if (is_escaped && contains("n\n", c)) throw NotFollowed{};
      const Span* group = is_escaped ? (is_digit(c) ? &groups[static_cast<std::size_t>(c - '0')] : nullptr)
                          : c == '&' ? groups.data()
                                     : nullptr;
      const Line piece = group != nullptr ? line.substr(group->start, group->size()) : marked({&c, 1});
      budget_->spend(1 + cost::copy(piece.size()), {});
      result += piece;
    }
  }
  line = result + line.substr(copied);
  return number >= first;
}

}  // namespace argvet::lines
