#include "parse/bash/repair.hpp"

#include <utility>
#include <vector>

#include "base/text.hpp"
#include "parse/bash/clauses.hpp"
#include "parse/bash/here_document.hpp"
#include "parse/bash/words.hpp"

namespace argvet::syntax {
namespace {

constexpr std::string_view kPlaceholder = "x";

/// What may come next.
enum class Place {
  /// A command, or the end of the list.
  list,
  /// A command and nothing else.
  command,
  /// The same, after `|`, where `!` and `time` are not reserved.
  stage,
  /// After `!` or `time`: a command, or the end of the statement.
  after_prefix,
  /// Assignments and redirections have been read, but no name.
  before_name,
  arguments,
  after_compound,
};

/// The part of a compound command that is being read.
enum class Open { subshell, group, condition, then_body, else_body, loop_condition, loop_body, loop_group, case_item };

struct Frame {
  Open open;
  std::string_view opener;
  std::size_t start;
  /// It is a function's body. The grammar allows only some bodies, so each is put in a group.
  bool ends_function;
  std::size_t outer_stages;
};

class Repair {
 public:
  Repair(Reader& reader, Until until)
      : in_(reader), in_substitution_(until == Until::closing_parenthesis), tokens_(reader.arena) {}

  Repaired run() {
    for (in_.skip_blanks(); !in_.done() && !at_closing_parenthesis(); in_.skip_blanks()) {
      start_ = in_.at;
      read_next();
    }
    if (!frames_.empty()) in_.fail_unclosed(frames_.back().opener, frames_.back().start);
    start_ = in_.at;
    finish_prefix();
    if (needs_command()) in_.fail_unexpected(in_.at);
    // At the end of the text, a longer pipeline sends one of the parser's guesses into costly error recovery.
    if (stages_ > 2) end_statement(";");
    return {std::move(text_), tokens_.take()};
  }

 private:
  bool at_closing_parenthesis() { return in_substitution_ && frames_.empty() && in_.peek() == ')'; }
  bool needs_command() const { return place_ == Place::command || place_ == Place::stage; }
  bool at_command_start() const { return place_ <= Place::after_prefix; }
  bool inside(Open open) const { return !frames_.empty() && frames_.back().open == open; }
  void require(bool holds) const {
    if (!holds) in_.fail_unexpected(start_);
  }

  Token& emit(std::string_view text, Token::Kind kind = Token::Kind::mark) {
    Token& token = tokens_.add({.kind = kind,
                                .negated = std::exchange(negated_, false),
                                .background = std::exchange(background_, false),
                                .offset = text_.size(),
                                .span = in_.span_from(start_)});
    text_ += text;
    text_ += ' ';
    return token;
  }

  /// The words and redirections of one simple command share a placeholder.
  Token& emit_part(Token::Kind kind) {
    if (at_command_start()) return emit(kPlaceholder, kind);
    return tokens_.add({.kind = kind, .offset = tokens_.back().offset, .span = in_.span_from(start_)});
  }

  void emit_word(const Word& word) {
    Token& token = emit_part(Token::Kind::word);
    token.word = in_.arena.keep(word);
    token.span = word.span;
  }

  void read_next() {
    const bool may_be_reserved = at_command_start() || place_ == Place::after_compound;
    if (may_be_reserved && read_reserved()) return;
    if (in_.peek() == '(') return read_parenthesis();
    require(!function_body_follows_);
    if (const Redirect* redirect = read_redirect(in_)) {
      require(place_ != Place::after_compound);
      emit_part(Token::Kind::redirect).redirect = redirect;
      if (at_command_start()) place_ = Place::before_name;
      only_name_ = false;
    } else if (at_word(in_)) {
      read_simple_word();
    } else {
      read_operator();
    }
  }

  void read_simple_word() {
    require(place_ != Place::after_compound);
    only_name_ = at_command_start();
    if (place_ == Place::arguments) return emit_word(declares_ ? read_assignment_or_word(in_, false) : read_word(in_));
    const Word word = read_assignment_or_word(in_, true);
    emit_word(word);
    if (word.assignment != nullptr) {
      tokens_.back().kind = Token::Kind::assignment;
      place_ = Place::before_name;
    } else {
      declares_ = is_one_of(bare_text(word, in_.arena), "export|local|declare|typeset|readonly|alias|eval|let");
      place_ = Place::arguments;
    }
  }

  void read_operator() {
    if (in_.take("\n")) {
      finish_prefix();
      if (!at_command_start()) end_statement(";");
      read_pending_bodies(in_, in_substitution_);
    } else if (in_.take(";;&") || in_.take(";&")) {
      end_case_item(true);
    } else if (in_.take(";;")) {
      end_case_item(false);
    } else if (in_.take(")")) {
      require(inside(Open::subshell));
      close(")");
    } else if (in_.take("&&") || in_.take("||")) {
      require(!at_command_start());
      end_statement(in_.text[start_] == '&' ? "&&" : "||");
      place_ = Place::command;
    } else if (in_.take("|&") || in_.take("|")) {
      require(!at_command_start());
      emit("|");
      place_ = Place::stage;
      const std::size_t most = in_.budget.limits().pipeline_stages;
      if (++stages_ > most) throw past_limit(most, "stages in a pipeline", "pipeline_stages", in_.span_from(start_));
    } else {
      const bool background = in_.text[in_.at++] == '&';
      if (!background) finish_prefix();
      require(!at_command_start());
      end_statement(background ? "&" : ";");
    }
  }

  void end_statement(std::string_view terminator) {
    emit(terminator);
    place_ = Place::list;
    stages_ = 1;
  }

  /// `time` and `!` may stand alone.
  void finish_prefix() {
    if (place_ != Place::after_prefix) return;
    emit(kPlaceholder, Token::Kind::nothing);
    place_ = Place::arguments;
  }

  /// Before a reserved word or operator that ends a list.
  void end_list() {
    require(!needs_command() && place_ != Place::after_prefix);
    if (place_ != Place::list) end_statement(";");
  }

  void open(Open part, std::string_view opener) {
    require(at_command_start());
    const std::size_t most = in_.budget.limits().nesting;
    if (frames_.size() >= most) throw past_limit(most, "levels of nesting", "nesting", in_.span_from(start_));
    frames_.push_back({part, opener, start_, std::exchange(function_body_follows_, false), std::exchange(stages_, 1)});
    emit(opener);
    place_ = Place::command;
  }

  void go_on(bool allowed, Open part, std::string_view reserved) {
    require(allowed);
    end_list();
    frames_.back().open = part;
    emit(reserved);
    place_ = Place::command;
  }

  void close(std::string_view closer) {
    end_list();
    const Frame frame = frames_.back();
    frames_.pop_back();
    stages_ = frame.outer_stages;
    emit(closer);
    end_compound(frame.ends_function);
  }

  void end_compound(bool ends_function) {
    List<const Redirect*> redirects(in_.arena);
    for (in_.skip_blanks(); const Redirect* redirect = read_redirect(in_); in_.skip_blanks()) redirects.add(redirect);
    tokens_.back().redirects = redirects.take();
    place_ = Place::after_compound;
    if (!ends_function) return;
    emit(";");
    emit("}");
  }

  void emit_masked(const Node& node) {
    require(at_command_start());
    emit(kPlaceholder, Token::Kind::masked).node = in_.arena.keep(node);
    end_compound(std::exchange(function_body_follows_, false));
  }

  void read_parenthesis() {
    if (place_ == Place::arguments && only_name_) {
      require(take_empty_parentheses());
      return begin_function_body();
    }
    require(at_command_start());
    if (const auto expression = in_.take("((") ? read_arithmetic(in_) : std::nullopt) {
      return emit_masked(
          {.kind = Node::Kind::arithmetic, .span = in_.span_from(start_), .words = {in_.arena.keep(*expression), 1}});
    }
    in_.at = start_ + 1;
    open(Open::subshell, "(");
  }

  bool take_empty_parentheses() {
    const std::size_t before = in_.at;
    in_.skip_blanks();
    if (in_.take("(")) {
      in_.skip_blanks();
      if (in_.take(")")) return true;
    }
    in_.at = before;
    return false;
  }

  void begin_function_body() {
    for (const std::string_view mark : {"(", ")", "{"}) emit(mark);
    skip_lines(in_, in_substitution_);
    function_body_follows_ = true;
    place_ = Place::command;
  }

  bool read_reserved() {
    const std::string_view word = in_.take_while(
        [](char c) { return (c >= 'a' && c <= 'z') || c == '{' || c == '}' || c == '[' || c == ']' || c == '!'; });
    const std::size_t end = in_.at;
    if (!word.empty() && !at_word(in_)) {
      in_.at = end;
      if (read_opener(word) || read_divider(word) || read_prefix(word)) return true;
    }
    in_.at = start_;
    return false;
  }

  bool read_opener(std::string_view word) {
    if (word == "{") {
      open(Open::group, word);
    } else if (word == "if") {
      open(Open::condition, word);
    } else if (word == "while" || word == "until") {
      open(Open::loop_condition, word);
    } else if (word == "for" || word == "select") {
      read_for();
    } else if (word == "case") {
      read_case();
    } else if (word == "[[") {
      emit_masked(read_test(in_, start_, in_substitution_));
    } else {
      return false;
    }
    return true;
  }

  bool read_divider(std::string_view word) {
    if (word == "then") {
      go_on(inside(Open::condition), Open::then_body, word);
    } else if (word == "elif" || word == "else") {
      go_on(inside(Open::then_body), word == "elif" ? Open::condition : Open::else_body, word);
    } else if (word == "do") {
      go_on(inside(Open::loop_condition), Open::loop_body, word);
    } else if (word == "fi" || word == "done" || word == "}") {
      require(word == "fi"     ? inside(Open::then_body) || inside(Open::else_body)
              : word == "done" ? inside(Open::loop_body)
                               : inside(Open::group) || inside(Open::loop_group));
      close(inside(Open::loop_group) ? "done" : word);
    } else if (word == "esac") {
      in_.at = start_;
      end_case_item(false);
    } else {
      require(word != "in" && word != "]]");
      return false;
    }
    return true;
  }

  bool read_prefix(std::string_view word) {
    if (word != "!" && word != "time" && word != "coproc" && word != "function") return false;
    require(at_command_start() && !function_body_follows_);
    in_.skip_blanks();
    if (word == "function") {
      emit_word(require_word(in_));
      take_empty_parentheses();
      begin_function_body();
    } else if (word == "coproc") {
      skip_coprocess_name();
      background_ = true;
      place_ = Place::stage;
    } else if (word == "!") {
      require(place_ != Place::stage);
      negated_ = !negated_;
      place_ = Place::after_prefix;
    } else {
      if (take_reserved(in_, "-p")) in_.skip_blanks();
      // With other options, the program is meant.
      if (place_ == Place::stage || (!take_reserved(in_, "--") && in_.peek() == '-')) return false;
      place_ = Place::after_prefix;
    }
    return true;
  }

  /// A coprocess has a name only if a compound command follows it.
  void skip_coprocess_name() {
    const std::size_t before = in_.at;
    const auto compound_follows = [&] {
      const std::size_t here = in_.at;
      bool found = in_.peek() == '(';
      for (const std::string_view opener : Split("{ if while until for select case [[", ' ')) {
        found = found || take_reserved(in_, opener);
      }
      in_.at = here;
      return found;
    };
    if (compound_follows()) return;
    in_.take_while(is_name_char);
    const bool whole_word = !at_word(in_);
    in_.skip_blanks();
    if (!whole_word || !compound_follows()) in_.at = before;
  }

  void read_for() {
    open(Open::loop_body, "for");
    const Node header = read_for_header(in_, in_substitution_);
    emit(kPlaceholder, Token::Kind::masked).node = in_.arena.keep(header);
    start_ = in_.at;
    if (take_reserved(in_, "{")) {
      frames_.back().open = Open::loop_group;
    } else {
      require(take_reserved(in_, "do"));
    }
    emit(";");
    emit("do");
  }

  void read_case() {
    open(Open::case_item, "case");
    emit_word(require_word(in_));
    skip_lines(in_, in_substitution_);
    start_ = in_.at;
    require(take_reserved(in_, "in"));
    emit("in");
    read_patterns_or_end();
  }

  void end_case_item(bool falls_through) {
    require(inside(Open::case_item));
    finish_prefix();
    end_list();
    emit(";;").falls_through = falls_through;
    read_patterns_or_end();
  }

  void read_patterns_or_end() {
    skip_lines(in_, in_substitution_);
    start_ = in_.at;
    place_ = Place::list;
    if (in_.done()) return;
    if (take_reserved(in_, "esac")) return close("esac");
    in_.take("(");
    for (bool more = true; more;) {
      emit_word(require_word(in_));
      in_.skip_blanks();
      start_ = in_.at;
      more = in_.take("|");
      require(more || in_.take(")"));
      emit(more ? "|" : ")");
    }
  }

  Reader& in_;
  bool in_substitution_;
  std::string text_;
  List<Token> tokens_;
  std::vector<Frame> frames_;

  /// Where the token that is being read starts.
  std::size_t start_ = 0;
  Place place_ = Place::list;
  std::size_t stages_ = 1;
  /// The command so far is one word, so `()` would make it a function's name.
  bool only_name_ = false;
  /// The command takes assignments as arguments.
  bool declares_ = false;
  bool function_body_follows_ = false;
  bool negated_ = false;
  bool background_ = false;
};

}  // namespace

Repaired repair(Reader& reader, Until until) { return Repair(reader, until).run(); }

}  // namespace argvet::syntax
