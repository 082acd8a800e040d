#include "programs/lines/filter.hpp"
#include "programs/lines/regex.hpp"
#include "programs/queries/text_scripts.hpp"

namespace argvet::lines {
namespace {

/// Runs a script of `s`, `p`, `d`, `q` and blocks. A command that may not apply prints, but hides nothing.
class SedRun {
 public:
  SedRun(const Filter& sed, const Text& input) : input_(input), budget_(sed.budget) {
    allow_only(sed, "-n|--quiet|--silent|-e|--expression|-E|-r|--regexp-extended|-u|--unbuffered");
    const Dialect dialect = sed.args.has("-E|-r|--regexp-extended") ? Dialect::extended : Dialect::basic;
    const Word script = sed_script(sed.arena, sed.args, nullptr);
    is_quiet_ = sed.args.has("-n|--quiet|--silent") || fixed_text(&script).starts_with("#n\n");
    fixed_text(&script);
    std::string_view latest;
    const auto compile = [&](std::string_view pattern, bool ignores_case) {
      if (!pattern.empty()) latest = pattern;
      return Regex(latest, dialect, ignores_case, budget_);
    };
    for (const SedCommand& command : parse_sed(sed.arena, script)) {
      if (!contains("spdq{}=", command.letter) || command.flags.find_first_not_of("gpiI0123456789 ") != npos)
        throw NotFollowed{};
      Step& step = steps_.emplace_back(Step{command});
      for (const SedAddress& address : command.addresses) {
        step.addresses.push_back(address.is_regex ? std::optional(compile(address.text, address.ignores_case))
                                                  : std::nullopt);
      }
      if (command.letter == 's') step.pattern = compile(command.pattern, command.flags.find_first_of("iI") != npos);
    }
  }

  Text output() {
    output_ = {{}, input_.is_sample, false};
    for (number_ = 1; number_ <= input_.lines.size() && !has_quit_; ++number_) run_on(input_.lines[number_ - 1]);
    return output_;
  }

 private:
  struct Step {
    SedCommand command;
    std::vector<std::optional<Regex>> addresses;
    std::optional<Regex> pattern;
    /// Whether its range is open.
    Answer within = Answer::no;
  };

  void run_on(Line line) {
    std::vector<Answer> blocks{Answer::yes};
    for (Step& step : steps_) {
      budget_.spend(1 + cost::copy(line.size()), {});
      const char letter = step.command.letter;
      if (letter == '}' && blocks.size() > 1) blocks.pop_back();
      const Answer applies = blocks.back() == Answer::no ? Answer::no : std::min(blocks.back(), addresses(step, line));
      if (letter == '{') blocks.push_back(applies);
      if (applies == Answer::no) continue;
      if (letter == 'p') output_.lines.push_back(line);
      if (letter == 's') substitute(step, applies, line);
      if (applies == Answer::yes && letter == 'd') return;
      has_quit_ = applies == Answer::yes && letter == 'q';
      if (has_quit_) break;
    }
    if (!is_quiet_) output_.lines.push_back(line);
  }

  void substitute(const Step& step, Answer applies, Line& line) {
    const std::string_view flags = step.command.flags;
    std::string digits(flags);
    std::erase_if(digits, [](char c) { return !is_digit(c); });
    const std::size_t first = digits.empty() ? 1 : fixed_number(digits);
    Line changed = line;
    const bool matched =
        step.pattern->substitute(changed, step.command.replacement, first, contains(flags, 'g') ? npos : first);
    if (contains(flags, 'p') && (matched || input_.is_sample)) output_.lines.push_back(changed);
    if (applies == Answer::yes) {
      line = changed;
    } else if (matched && !input_.is_sample) {
      throw NotFollowed{};
    }
  }

  Answer addresses(Step& step, const Line& line) const {
    const std::span<const SedAddress> addresses = step.command.addresses;
    Answer holds = addresses.empty() ? Answer::yes : std::max(step.within, holds_at(step, 0, line));
    if (addresses.size() == 2) {
      // On the line that opens a range, only a number can close it.
      const bool may_close = step.within != Answer::no || !addresses[1].is_regex;
      step.within = std::min(holds, may_close ? opposite(holds_at(step, 1, line)) : Answer::yes);
      const bool by_contents = addresses[0].is_regex || addresses[1].is_regex;
      if (by_contents && !input_.is_numbered) holds = Answer::maybe;
    }
    return step.command.is_negated ? opposite(holds) : holds;
  }

  Answer holds_at(const Step& step, std::size_t index, const Line& line) const {
    if (const std::optional<Regex>& regex = step.addresses[index])
      return input_.by_contents(regex->find(line).has_value());
    const std::string_view text = step.command.addresses[index].text;
    const std::size_t wanted = text == "$" ? input_.lines.size() : fixed_number(text);
    if (wanted == 0) throw NotFollowed{};
    return input_.by_number(index == 0 ? number_ == wanted : number_ >= wanted);
  }

  const Text& input_;
  Budget& budget_;
  std::vector<Step> steps_;
  Text output_;
  std::size_t number_ = 0;
  bool is_quiet_ = false;
  bool has_quit_ = false;
};

}  // namespace

Text sed_output(const Filter& sed, const Text& input) { return SedRun(sed, input).output(); }

}  // namespace argvet::lines
