#include "programs/queries/find_command.hpp"

#include <algorithm>

namespace argvet {
namespace {

using TermKind = FindTerm::Kind;

struct FindPrimary {
  std::string_view names;
  TermKind kind;
  std::size_t operands;
};

/// Any other word is a test without an operand.
constexpr FindPrimary kFindPrimaries[] = {
    {"-name|-iname|-path|-ipath|-wholename|-iwholename|-regex|-iregex|-lname|-ilname|-type|-xtype|-mtime|-mmin|-atime|"
     "-amin|-ctime|-cmin|-Btime|-Bmin|-anewer|-cnewer|-size|-perm|-user|-group|-uid|-gid|-links|-inum|-samefile|"
     "-fstype|-used|-flags|-context|-newer",
     TermKind::test, 1},
    {"-empty|-executable|-readable|-writable|-false|-nouser|-nogroup|-quit|-noignore_readdir_race|-help|--help|"
     "-version|--version",
     TermKind::test, 0},
    {"-true|-depth|-d|-xdev|-mount|-follow|-daystart|-noleaf|-warn|-nowarn|-ignore_readdir_race", TermKind::setting, 0},
    {"-maxdepth|-mindepth|-regextype", TermKind::setting, 1},
    {"-prune", TermKind::prune, 0},
    {"-print|-print0", TermKind::listing, 0},
    {"-ls", TermKind::report, 0},
    {"-printf|-fprint|-fprint0|-fls", TermKind::report, 1},
    {"-fprintf", TermKind::report, 2},
    {"-delete", TermKind::removal, 0},
    {"-exec|-execdir|-ok|-okdir", TermKind::launch, 0},
};
constexpr std::string_view kVagueTests = "-regex|-iregex|-size|-empty|-lname|-xtype|-perm|-executable|-inum";
constexpr std::size_t kMostFindNesting = 32;

class FindParser {
 public:
  FindParser(Arena& arena, std::span<const Word> argv) : arena_(arena), words_(argv.subspan(1)), span_(argv[0].span) {}

  FindCommand parse() {
    read_roots();
    List<FindTerm> terms(arena_);
    terms.add(sequence());
    for (; take(")"); command_.understood = false) terms.add(sequence());
    if (!has_action_) terms.add({TermKind::listing, "-print"});
    command_.expression = {.terms = terms.items()};
    return command_;
  }

 private:
  bool at(std::string_view choices) const { return !words_.empty() && words_.front().is(choices); }
  bool take(std::string_view choices) { return at(choices) && !take_words(1).empty(); }
  std::span<const Word> take_words(std::size_t most) {
    const std::span<const Word> taken = words_.first(std::min(most, words_.size()));
    words_ = words_.subspan(taken.size());
    return taken;
  }

  void read_roots() {
    for (; at("-H|-L|-P|-E|-X|-d|-s|-x|-f|--|-O0|-O1|-O2|-O3"); take_words(1)) {
      command_.follows_roots = command_.follows_roots || at("-H|-L");
      command_.follows_links = command_.follows_links || at("-L");
      command_.depth_first = command_.depth_first || at("-d");
    }
    const auto expression = std::ranges::find_if(
        words_, [](const Word& word) { return word.known_prefix().starts_with('-') || word.is("(|!"); });
    command_.roots = take_words(static_cast<std::size_t>(expression - words_.begin()));
    if (command_.roots.empty()) command_.roots = {arena_.keep(literal_word(arena_, ".", span_)), 1};
  }

  FindTerm chain(TermKind kind, std::string_view operators, FindTerm (FindParser::*operand)()) {
    List<FindTerm> terms(arena_);
    do {
      terms.add((this->*operand)());
    } while (take(operators));
    return terms.size() == 1 ? terms.back() : FindTerm{.kind = kind, .terms = terms.items()};
  }
  FindTerm sequence() { return chain(TermKind::sequence, ",", &FindParser::alternatives); }
  FindTerm alternatives() { return chain(TermKind::any_of, "-o|-or", &FindParser::conjunction); }

  FindTerm conjunction() {
    List<FindTerm> terms(arena_);
    while (!words_.empty() && !at("-o|-or|,|)")) {
      if (!take("-a|-and")) terms.add(term());
    }
    return {.terms = terms.items()};
  }

  FindTerm term() {
    bool negates = false;
    while (take("!|-not")) negates = !negates;
    const FindTerm inner = nesting_ < kMostFindNesting && take("(") ? group() : primary();
    return negates ? FindTerm{.kind = TermKind::negation, .terms = {arena_.keep(inner), 1}} : inner;
  }

  FindTerm group() {
    ++nesting_;
    const FindTerm inner = sequence();
    --nesting_;
    if (!take(")")) command_.understood = false;
    return inner;
  }

  FindTerm primary() {
    const std::span<const Word> first = take_words(1);
    if (first.empty() || !first[0].known() || !first[0].text.starts_with('-')) command_.understood = false;
    FindTerm term{TermKind::test, first.empty() ? "" : first[0].text};
    const std::string_view listed = term.name.starts_with("-newer") ? "-newer" : term.name;
    const auto* known =
        std::ranges::find_if(kFindPrimaries, [&](const FindPrimary& each) { return is_one_of(listed, each.names); });
    if (known != std::end(kFindPrimaries)) {
      term.kind = known->kind;
      term.operands = known->kind == TermKind::launch ? take_exec_command(words_) : take_words(known->operands);
    } else if (term.name.starts_with('-')) {
      command_.has_unknown_primary = true;
    }
    const auto is_open = [](const Word& word) { return word.has(Part::Kind::unknown); };
    if (!has_action_ && term.kind < TermKind::listing &&
        (std::ranges::any_of(first, is_open) || std::ranges::any_of(term.operands, is_open))) {
      command_.is_vague = true;
    }
    note(term);
    return term;
  }

  void note(const FindTerm& term) {
    const auto number = term.operands.empty() ? std::nullopt : parse_integer(term.operands.front().text);
    if (number && term.name == "-mindepth") command_.min_depth = static_cast<std::size_t>(*number);
    if (number && term.name == "-maxdepth") command_.max_depth = static_cast<std::size_t>(*number);
    if (is_one_of(term.name, kVagueTests) || (term.kind == TermKind::launch && term.value_is("grep|test|[")))
      command_.is_vague = true;
    if (is_one_of(term.name, "-delete|-depth|-d")) command_.depth_first = true;
    if (term.name == "-follow") command_.follows_links = true;
    if (term.kind >= TermKind::listing) has_action_ = true;
  }

  Arena& arena_;
  std::span<const Word> words_;
  Span span_;
  FindCommand command_;
  std::size_t nesting_ = 0;
  bool has_action_ = false;
};

}  // namespace

FindCommand parse_find(Arena& arena, std::span<const Word> argv) { return FindParser(arena, argv).parse(); }

std::span<const Word> take_exec_command(std::span<const Word>& words) {
  std::size_t end = 0;
  while (end < words.size() && !words[end].is(";") && !(end > 0 && words[end].is("+") && words[end - 1].is("{}")))
    ++end;
  const std::span<const Word> command = words.first(end);
  words = words.subspan(std::min(end + 1, words.size()));
  return command;
}

}  // namespace argvet
