#include "programs/arguments.hpp"

#include <algorithm>
#include <array>

namespace argvet {
namespace {

constexpr std::string_view Syntax::*kOptionLists[] = {&Syntax::harmless, &Syntax::valued,  &Syntax::abbreviated,
                                                      &Syntax::attached, &Syntax::numeric, &Syntax::final};

bool is_path_of(std::span<const Word> operands, std::string_view path) {
  std::size_t index = 0;
  for (const std::string_view choices : Split(path, ' ')) {
    if (index == operands.size() || !operands[index++].is(choices)) return false;
  }
  return index == operands.size();
}

/// "-x" without allocating.
std::string_view short_name(char letter) {
  static constexpr auto kNames = [] {
    std::array<char, 512> names{};
    for (std::size_t code = 0; code < 256; ++code) {
      names[2 * code] = '-';
      names[2 * code + 1] = static_cast<char>(code);
    }
    return names;
  }();
  return {kNames.data() + 2 * static_cast<std::size_t>(static_cast<unsigned char>(letter)), 2};
}

class Parser {
 public:
  Parser(Arena& arena, std::span<const Word> words, const Syntax& syntax, std::span<const Subcommand> subcommands,
         std::string_view also_valued)
      : arena_(arena), words_(words), subcommands_(subcommands), also_valued_(also_valued) {
    enter(syntax);
  }

  Arguments run() {
    Arguments arguments;
    while (next_ < words_.size()) {
      const Word& word = words_[next_++];
      if (options_ended_ || word.text.size() < 2 || !word.known_prefix().starts_with('-')) {
        add_operand(word);
      } else if (word.text == "--") {
        options_ended_ = true;
        arguments.before_dashes = operands_.size();
      } else if (word.text.size() > 2 && takes_value(word.text)) {
        add_option(word.text, word, npos, true);
      } else if (word.text[1] == '-' || current().single_dash) {
        add_long(word);
      } else {
        add_cluster(word);
      }
    }
    arguments.among_options = among_options_;
    arguments.has_unread_word = has_unread_word_;
    arguments.options = options_.items();
    arguments.globals = globals_.items();
    arguments.operands = operands_.items();
    return arguments;
  }

 private:
  const Syntax& current() const { return *syntaxes_.back(); }

  void enter(const Syntax& syntax) {
    syntaxes_.add(&syntax);
    operands_before_ = operands_.size();
  }

  bool listed(std::string_view Syntax::*list, std::string_view name) const {
    return std::ranges::any_of(syntaxes_, [&](const Syntax* syntax) { return is_one_of(name, syntax->*list); });
  }

  bool is_listed(std::string_view name) const {
    if (std::ranges::any_of(syntaxes_, &Syntax::any_flags)) return true;
    const auto lists = [&](auto list) { return listed(list, name); };
    return std::ranges::any_of(kOptionLists, lists) || is_one_of(name, "--help|--version") ||
           (is_digits(name.substr(name.starts_with("--") ? 2 : 1)) && listed(&Syntax::harmless, "-NUM"));
  }

  bool takes_value(std::string_view name) const {
    return listed(&Syntax::valued, name) || listed(&Syntax::final, name) || is_one_of(name, also_valued_);
  }

  bool number_follows(std::string_view name) const {
    if (!listed(&Syntax::numeric, name) || next_ == words_.size()) return false;
    // `-j "$(nproc)"` is more likely than a target that nobody can name.
    const Word& next = words_[next_];
    return next.leading_unknown() != nullptr || next.text.find_first_not_of("0123456789.") == npos;
  }

  void add_operand(const Word& word) {
    if (operands_.empty() && !subcommands_.empty() && next_ < words_.size() && may_vanish(word)) {
      has_unread_word_ = true;
      return;
    }
    operands_.add(operands_.empty() ? completed_command(word) : word);
    if (options_ended_) return;
    among_options_ = operands_.size();
    if (current().separate) {
      static constexpr Syntax kPlain;
      globals_.add_all(options_.take());
      syntaxes_.take();
      enter(kPlain);
    }
    for (const Subcommand& subcommand : subcommands_) {
      if (is_path_of(operands_.items(), subcommand.path)) return enter(subcommand.syntax);
    }
    options_ended_ = current().options_end_at != 0 && operands_.size() - operands_before_ == current().options_end_at;
  }

  Word completed_command(const Word& word) const {
    const std::string_view commands = current().abbreviated_commands;
    if (commands.empty() || word.text.empty() || !word.known() || word.is(commands)) return word;
    std::string_view whole;
    for (const std::string_view command : Split(commands, '|')) {
      if (!command.starts_with(word.text)) continue;
      if (!whole.empty()) return word;
      whole = command;
    }
    return whole.empty() ? word : literal_word(arena_, whole, word.span);
  }

  std::string_view completed(std::string_view name) const {
    if (current().abbreviated.empty()) return name;
    std::string_view whole;
    std::size_t candidates = 0;
    for (const auto member : kOptionLists) {
      const std::string_view list = current().*member;
      if (is_one_of(name, list)) return name;
      if (!contains(list, name)) continue;
      for (const std::string_view option : Split(list, '|')) {
        if (!option.starts_with(name) || option == whole) continue;
        whole = option;
        ++candidates;
      }
    }
    return candidates == 1 ? whole : name;
  }

  /// `value_start` is where an attached value begins in the word, if one does.
  void add_option(std::string_view name, const Word& word, std::size_t value_start, bool takes_next) {
    const std::string_view reported = listed(&Syntax::help, name) ? "--help" : name;
    Option& option = options_.add({reported, nullptr, &word, is_listed(reported)});
    if (value_start != npos) {
      option.value = arena_.keep(slice(arena_, word, value_start));
    } else if (takes_next && next_ < words_.size()) {
      option.value = &words_[next_++];
    }
    if (is_one_of(name, current().final)) options_ended_ = true;
  }

  bool value_precedes_command() const {
    if (!operands_.empty() || current().commands.empty() || next_ == words_.size()) return false;
    return !words_[next_].known_prefix().starts_with('-') && !words_[next_].is(current().commands);
  }

  void add_long(const Word& word) {
    const std::size_t equals = word.text.find('=');
    const std::string_view written = word.text.substr(0, equals);
    has_unread_word_ = has_unread_word_ || word.known_prefix().size() < written.size();
    const std::string_view name = completed(word.text[1] == '-' ? written : arena_.join({"-", written}));
    add_option(name, word, equals == npos ? npos : equals + 1,
               takes_value(name) || value_precedes_command() || number_follows(name));
  }

  void add_cluster(const Word& word) {
    const std::string_view letters = word.known_prefix();
    for (std::size_t at = 1; at < letters.size(); ++at) {
      const std::string_view name = short_name(letters[at]);
      const bool valued =
          takes_value(name) || (at + 1 == word.text.size() && (value_precedes_command() || number_follows(name)));
      if (valued || listed(&Syntax::attached, name) || listed(&Syntax::numeric, name)) {
        return add_option(name, word, at + 1 < word.text.size() ? at + 1 : npos, valued);
      }
      add_option(name, word, npos, false);
    }
    has_unread_word_ = has_unread_word_ || letters.size() < word.text.size();
  }

  Arena& arena_;
  std::span<const Word> words_;
  std::span<const Subcommand> subcommands_;
  std::string_view also_valued_;
  /// The program's, then those of the subcommands so far.
  List<const Syntax*> syntaxes_{arena_};
  List<Option> options_{arena_};
  List<Option> globals_{arena_};
  List<Word> operands_{arena_};
  std::size_t next_ = 0;
  std::size_t operands_before_ = 0;
  std::size_t among_options_ = 0;
  bool options_ended_ = false;
  bool has_unread_word_ = false;
};

}  // namespace

const Option* Arguments::find(std::string_view names) const {
  for (auto option = options.rbegin(); option != options.rend(); ++option) {
    if (is_one_of(option->name, names)) return &*option;
  }
  return nullptr;
}

bool Arguments::has_only(std::string_view names) const {
  return std::ranges::all_of(options, [&](const Option& option) { return is_one_of(option.name, names); });
}

const Word* Arguments::value(std::string_view names) const {
  const Option* option = find(names);
  return option == nullptr ? nullptr : option->value;
}

Arguments parse_arguments(Arena& arena, std::span<const Word> words, const Syntax& syntax,
                          std::span<const Subcommand> subcommands, std::string_view also_valued) {
  return Parser(arena, words, syntax, subcommands, also_valued).run();
}

}  // namespace argvet
