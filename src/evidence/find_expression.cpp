#include "evidence/find_expression.hpp"

#include <algorithm>

#include "base/glob.hpp"
#include "base/paths.hpp"

namespace argvet::evidence {
namespace {

using Entry = Workspace::Entry;

constexpr std::string_view kRunners = "-exec|-execdir|-ok|-okdir";
constexpr std::string_view kActions = "-delete|-print|-print0|-printf|-ls";
constexpr std::string_view kAlwaysTrue = "-true|-depth|-d|-xdev|-mount|-follow|-daystart|-noleaf|-ignore_readdir_race";
constexpr std::string_view kOtherPlainTests = "-empty|-readable|-writable|-executable|-nouser|-nogroup|-quit";
constexpr std::string_view kVagueTests = "-regex|-iregex|-size|-empty|-lname|-xtype|-perm|-executable|-inum";
constexpr std::size_t kMostNesting = 32;

Answer answer_of(bool holds) { return holds ? Answer::yes : Answer::no; }
Answer negated(Answer answer) { return answer == Answer::maybe ? answer : answer_of(answer == Answer::no); }

/// One pass over the expression for one candidate. `reached` says whether find gets as far as the words at hand.
class Evaluation {
 public:
  Evaluation(std::span<const Word> words, const FindExpression::Candidate& candidate)
      : words_(words), candidate_(candidate) {}

  Answer alternatives(Answer reached) {
    Answer result = conjunction(reached);
    while (take("-o|-or")) result = std::max(result, conjunction(std::min(reached, negated(result))));
    return result;
  }

  bool understood() const { return words_.empty() && !confused_; }

  Answer acts = Answer::no;
  Answer prunes = Answer::no;

 private:
  bool take(std::string_view choices) {
    const bool found = !words_.empty() && words_.front().is(choices);
    if (found) words_ = words_.subspan(1);
    return found;
  }

  const Word* next() {
    if (words_.empty()) return nullptr;
    const Word* word = words_.data();
    words_ = words_.subspan(1);
    return word;
  }

  Answer conjunction(Answer reached) {
    Answer result = Answer::yes;
    while (!words_.empty() && !words_.front().is("-o|-or|)")) {
      if (!take("-a|-and")) result = std::min(result, term(std::min(reached, result)));
    }
    return result;
  }

  Answer term(Answer reached) {
    bool negate = false;
    while (take("!|-not")) negate = !negate;
    const Answer result = take("(") ? group(reached) : primary(reached);
    return negate ? negated(result) : result;
  }

  Answer group(Answer reached) {
    const Answer result = ++nesting_ <= kMostNesting ? alternatives(reached) : Answer::maybe;
    confused_ = confused_ || nesting_ > kMostNesting || !take(")");
    if (!confused_) --nesting_;
    return result;
  }

  Answer primary(Answer reached) {
    const Word* word = next();
    if (word == nullptr || !word->known() || !word->text.starts_with('-')) {
      confused_ = true;
      return Answer::maybe;
    }
    if (word->is(kRunners) || word->is(kActions)) return action(*word, reached);
    if (word->is("-prune")) prunes = std::max(prunes, reached);
    if (word->is("-prune") || word->is(kAlwaysTrue)) return Answer::yes;
    if (word->is("-false")) return Answer::no;
    if (word->is(kOtherPlainTests)) return Answer::maybe;
    const Word* value = next();
    return value == nullptr || value->has(Part::Kind::unknown) ? Answer::maybe : test(word->text, value->text);
  }

  Answer action(const Word& word, Answer reached) {
    acts = std::max(acts, reached);
    if (word.is("-printf")) next();
    if (!word.is(kRunners)) return Answer::yes;
    while (!words_.empty() && !take(";|+")) next();
    return Answer::maybe;
  }

  Answer test(std::string_view name, std::string_view value) const {
    if (name == "-name") return answer_of(glob_matches(value, base_name(candidate_.path)));
    if (name == "-iname") return answer_of(glob_matches(lower_case(value), lower_case(base_name(candidate_.path))));
    if (name == "-path" || name == "-wholename") return answer_of(glob_matches(value, candidate_.path));
    if (name == "-ipath") return answer_of(glob_matches(lower_case(value), lower_case(candidate_.path)));
    if (name == "-maxdepth" || name == "-mindepth") return Answer::yes;
    if (name != "-type" || candidate_.entry == Entry::other) return Answer::maybe;
    const Entry entry = candidate_.entry;
    return answer_of(contains(value, entry == Entry::file ? 'f' : entry == Entry::directory ? 'd' : 'l'));
  }

  std::span<const Word> words_;
  const FindExpression::Candidate& candidate_;
  std::size_t nesting_ = 0;
  bool confused_ = false;
};

}  // namespace

FindExpression::FindExpression(std::span<const Word> argv) : words_(argv.subspan(1)) {
  for (; !words_.empty() && words_.front().is("-H|-L|-P|-E|-X|-x|-s"); words_ = words_.subspan(1)) {
    follows_start_ = follows_start_ || words_.front().is("-H|-L");
    follows_links_ = follows_links_ || words_.front().is("-L");
  }
  while (!words_.empty() && !words_.front().text.starts_with('-') && !words_.front().is("(|!")) {
    words_ = words_.subspan(1);
  }
  for (std::size_t i = 0; i < words_.size(); ++i) {
    const Word& word = words_[i];
    const auto number = i + 1 < words_.size() ? parse_integer(words_[i + 1].text) : std::nullopt;
    if (number && word.is("-mindepth")) min_depth_ = static_cast<std::size_t>(*number);
    if (number && word.is("-maxdepth")) max_depth_ = static_cast<std::size_t>(*number);
    vague_ = vague_ || word.is(kVagueTests) || (!has_action_ && word.has(Part::Kind::unknown)) ||
             (word.is(kRunners) && i + 1 < words_.size() && words_[i + 1].is("grep|test|["));
    has_action_ = has_action_ || word.is(kRunners) || word.is(kActions);
    depth_first_ = depth_first_ || word.is("-delete|-depth|-d");
    follows_links_ = follows_links_ || word.is("-follow");
  }
}

FindExpression::Choice FindExpression::judge(const Candidate& candidate) const {
  Choice choice{.descends = candidate.depth < max_depth_};
  if (candidate.depth < min_depth_) return choice;
  Evaluation evaluation(words_, candidate);
  const Answer result = evaluation.alternatives(Answer::yes);
  choice.chosen = !evaluation.understood() || (has_action_ ? evaluation.acts : result) != Answer::no;
  if (evaluation.understood() && evaluation.prunes == Answer::yes && !depth_first_) choice.descends = false;
  return choice;
}

}  // namespace argvet::evidence
