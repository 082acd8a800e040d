#include <algorithm>

#include "paths/credential_shapes.hpp"
#include "paths/glob.hpp"
#include "proof/line.hpp"

namespace argvet::proof {
namespace {

using syntax::Node;
using syntax::Piece;
using syntax::Redirect;

/// What a line may read without having set it.
constexpr std::string_view kPlainVariables =
    "?|#|$|HOME|PWD|OLDPWD|USER|LOGNAME|SHELL|PATH|TERM|LANG|TMPDIR|RANDOM|UID|HOSTNAME|OSTYPE|PIPESTATUS|SECONDS|"
    "REPLY";

/// Assigning one of these changes how bash or zsh behaves, or evaluates the value.
constexpr std::string_view kShellVariables =
    "_*|*PATH|*path|BASH*|ZSH*|zsh_*|ZLE*|COMP*|HIST*|hist*|LC_*|LD_*|DYLD_*|GIT_*|PS[0-9]|*PROMPT*|prompt|RPS*|*PAGER|"
    "OPT*|*IGNORE|fignore|GLOB*|FUNC*|func*|MAIL*|*NULLCMD|*RANDOM|*UID|*GID|USERNAME|*SECONDS|EPOCH*|TIME*|TMP*|TMOUT|"
    "TERM*|term*|TRY_*|TTY*|REPORT*|DIRSTACK*|dirstack|SAVEHIST|LIST*|KEY*|LOGCHECK|PERIOD|BAUD|ARGV0|ARGC|STTY|ERRNO|"
    "IFS|HOME|PWD|OLDPWD|ENV|LANG|TZ|SHELL*|SHLVL|LINENO|LINES|COLUMNS|PPID|GROUPS|CHILD_MAX|POSIX*|TEXTDOMAIN*|"
    "WATCH*|watch|argv|status|pipestatus|psvar|signals|options|commands|parameters|modules|builtins|*aliases|"
    "nameddirs|userdirs|usergroups|job*|dis_*|mapfile|reswords|patchars|widgets|keymaps";

/// What may stand before a command.
constexpr std::string_view kPlainPrefixes = "LC_*=*|LANG=*|TZ=*|NO_COLOR=*|GIT_PAGER=cat|PAGER=cat";
constexpr std::string_view kDefaultOperations = "-|:-|+|:+";
constexpr std::string_view kRewritingOperations = "#|##|%|%%|/|//";

bool is_spelled_plainly(std::string_view source, std::string_view others) {
  return std::ranges::all_of(source, [&](char c) { return is_name_char(c) || contains(others, c); });
}

/// Whether it gives only numbers: `3`, `{1..3}` or `$((n + 1))`.
bool is_number(const syntax::Word& word) {
  if (word.pieces.size() == 1 && word.pieces[0].kind == Piece::Kind::arithmetic) return true;
  return word.source.find_first_not_of("0123456789{.}") == npos;
}

class SyntaxCheck {
 public:
  explicit SyntaxCheck(const Claim& claim) : claim_(claim), in_zsh_(claim.shell == ShellKind::zsh) {}

  Syntax run(const Node& script) {
    const auto is_control = [](char c) { return static_cast<unsigned char>(c) < ' ' && !contains("\t\n", c); };
    require(std::ranges::none_of(claim_.command, is_control), {"it holds a control character"});
    for (const std::string_view form : {"$~", "$=", "$^", "$+"})
      require(!in_zsh_ || !contains(claim_.command, form), {"it uses zsh's ", form});
    visit(script);
    for (const std::string_view name : read_)
      require(is_one_of(name, kPlainVariables) || assigned_.contains(name),
              {"it reads a variable that it did not set"});
    for (const std::string_view name : counters_)
      require(assigned_.contains(name) && !may_hold_text_.contains(name), {"it evaluates arithmetic"});
    return std::move(syntax_);
  }

 private:
  void visit(const Node& node) {
    using Kind = Node::Kind;
    require(!node.background, {"it runs in the background"});
    switch (node.kind) {
      case Kind::simple: visit_simple(node); break;
      case Kind::test: visit_test(node); break;
      case Kind::for_in: visit_loop(node); break;
      case Kind::sequence: require(node.name.empty(), {"it starts a coprocess"}); break;
      case Kind::subshell:
      case Kind::and_or:
      case Kind::pipeline:
      case Kind::if_:
      case Kind::while_:
      case Kind::until:
      case Kind::case_:
      case Kind::case_item: break;
      case Kind::function: throw Gap("it defines a function");
      default: throw Gap("it evaluates arithmetic or arguments");
    }
    const bool displays = node.kind == Kind::simple && captures_ == 0 && !node.words.empty() &&
                          is_one_of(node.words[0].source, "echo|printf");
    for (const syntax::Word& word : node.words) {
      const bool is_quoted = std::ranges::all_of(word.pieces, &Piece::quoted);
      if (is_quoted && node.kind == Kind::simple) syntax_.quoted_words.push_back(word.span);
      const bool rewrote = syntax_.rewrites_values;
      if (node.kind != Kind::test || !is_one_of(word.source, "(|)|=|==")) visit(word);
      // A value that is only shown becomes no path.
      if (displays && is_quoted && !std::ranges::any_of(word.pieces, holds_more_words))
        syntax_.rewrites_values = rewrote;
    }
    for (const Redirect* redirect : node.redirects) visit(*redirect);
    const int captures = node.kind == Kind::pipeline ? 1 : 0;
    captures_ += captures;
    for (const Node* child : node.children) visit(*child);
    captures_ -= captures;
  }

  static bool holds_more_words(const Piece& piece) {
    return piece.script != nullptr || (piece.parameter != nullptr && piece.text.find_first_of("(`") != npos);
  }

  void visit_simple(const Node& node) {
    // zsh runs a pager for a redirection alone.
    require(!node.words.empty() || node.redirects.empty(), {"it redirects without a program"});
    const std::string_view program = node.words.empty() ? "" : node.words.front().source;
    // A host cannot apply the rules on its own command line to a name that it does not see.
    require(is_spelled_plainly(program, "./:[+-"), {"its program is not written out"});
    for (const syntax::Word& word : node.assignments) {
      const syntax::Assignment& assignment = *word.assignment;
      require(!assignment.is_array && assignment.index == nullptr, {"it uses an array"});
      visit(assignment.value);
      if (node.words.empty()) {
        assign(assignment.name, is_number(assignment.value));
      } else if (program != "read" || assignment.name != "IFS") {
        require(matches_one_of(word.source, kPlainPrefixes) && is_spelled_plainly(word.source, "=.-"),
                {"it sets ", assignment.name, " for a program"});
      }
    }
    for (const syntax::Word& word : program == "read" ? node.words.subspan(1) : std::span<const syntax::Word>()) {
      if (is_name(word.source)) assign(word.source);
      require(is_spelled_plainly(word.source, "-") || is_one_of(word.source, R"(''|""|$'\0')"),
              {"it sets a variable that is not written out"});
    }
  }

  /// `[[ ]]` evaluates the operands of its number tests, and the trace does not have its files.
  void visit_test(const Node& node) {
    for (std::size_t at = 0; at < node.words.size(); ++at) {
      const std::string_view source = node.words[at].source;
      if (!source.starts_with('-') || is_one_of(source, "-n|-z")) continue;
      require(
          is_one_of(source, kFileTests) && at + 1 < node.words.size() && !node.words[at + 1].source.starts_with('~'),
          {"its test is not a simple one"});
      std::string& path = syntax_.tested_paths.emplace_back();
      for (const Piece& piece : node.words[at + 1].pieces) {
        require(piece.kind == Piece::Kind::text, {"it uses a path that is not known in advance"});
        path += piece.text;
      }
    }
  }

  void visit_loop(const Node& node) {
    require(!node.selects, {"it uses select"});
    assign(node.name, std::ranges::all_of(node.words, is_number));
    for (const syntax::Word& word : node.words) {
      std::string pattern;
      bool is_glob = false;
      bool is_text = !word.source.starts_with('~');
      for (const Piece& piece : word.pieces) {
        require(piece.quoted || piece.kind != Piece::Kind::parameter, {"it loops over an unquoted variable"});
        const bool is_bare = piece.kind == Piece::Kind::text && !piece.quoted;
        is_text = is_text && piece.kind == Piece::Kind::text && !(is_bare && contains(piece.text, '{'));
        is_glob = is_glob || (is_bare && piece.text.find_first_of("*?[") != npos);
        pattern += is_bare ? std::string(piece.text) : escape_glob(piece.text);
      }
      require(is_text || !is_glob, {"it loops over a glob that is not written out"});
      if (is_glob) syntax_.loop_patterns.push_back(std::move(pattern));
    }
  }

  void visit(const Redirect& redirect) {
    using Kind = Redirect::Kind;
    const std::string_view target = redirect.target.source;
    require(redirect.variable.empty() && redirect.descriptor <= 2, {"it opens a descriptor"});
    if (redirect.kind == Kind::copy_input || redirect.kind == Kind::copy_output) {
      require(is_one_of(target, "0|1|2|-|/dev/null"), {"it opens a descriptor"});
    } else if (redirect.kind == Kind::write || redirect.kind == Kind::append || redirect.kind == Kind::read_write) {
      // Opening /dev/stdout anew would empty a file that it leads to.
      require(target == "/dev/null", {"it changes a file"});
    }
    visit(redirect.target, redirect.kind == Kind::here_document);
  }

  void visit(const syntax::Word& word, bool is_document = false) {
    require(word.assignment == nullptr, {"it declares a variable"});
    const Piece* before = nullptr;
    for (const Piece& piece : word.pieces) {
      switch (piece.kind) {
        case Piece::Kind::text: visit_text(piece, before, is_document); break;
        case Piece::Kind::parameter: visit(*piece.parameter); break;
        case Piece::Kind::command:
        case Piece::Kind::process_input:
          require(piece.script != nullptr, {"it was not read whole"});
          ++captures_;
          visit(*piece.script);
          --captures_;
          break;
        case Piece::Kind::arithmetic: visit_arithmetic(piece.text.substr(1)); break;
        default: throw Gap("it writes to a process");
      }
      before = &piece;
    }
  }

  /// A variable's value is evaluated in turn, so each must be one that only holds numbers.
  void visit_arithmetic(std::string_view text) {
    for (std::size_t at = 0; (at = text.find_first_not_of(" +-*/%()", at)) != npos;) {
      if (text[at] == '$') ++at;
      const std::size_t start = at;
      while (at < text.size() && is_name_char(text[at])) ++at;
      const std::string_view operand = text.substr(start, at - start);
      require(!operand.empty() && at < text.size() && !contains("$(", text[at]) &&
                  (is_name(operand) || (is_digits(operand) && text[start - 1] != '$')),
              {"it evaluates arithmetic"});
      if (is_name(operand)) counters_.insert(operand);
    }
  }

  /// What a user's shell may take for an extended glob, a qualifier that runs code, or a subscript.
  void visit_text(const Piece& piece, const Piece* before, bool is_document) const {
    const std::string_view text = piece.text;
    const bool is_bare = !piece.quoted && !is_document;
    require(!is_bare || (!contains(text, '(') && !contains(text, "***")), {"it may use an extended glob"});
    if (!in_zsh_) return;
    const bool is_subscript = before != nullptr && before->kind == Piece::Kind::parameter && text.starts_with('[');
    const bool is_special = text.find_first_of("#^") != npos || (before == nullptr && matches_one_of(text, "=?*|~?*"));
    require(!is_subscript && !(is_bare && is_special), {"it may mean something else to zsh"});
  }

  void visit(const syntax::Parameter& parameter) {
    const bool rewrites = is_one_of(parameter.operation, kRewritingOperations);
    require(!parameter.name.empty() && parameter.prefix != '!' &&
                (parameter.index == nullptr || is_digits(parameter.index->source)) &&
                (parameter.operation.empty() || rewrites || is_one_of(parameter.operation, kDefaultOperations)),
            {"it uses an expansion that may evaluate a value"});
    syntax_.rewrites_values = syntax_.rewrites_values || rewrites;
    read_.insert(parameter.name);
    for (const syntax::Word* inner : {parameter.operand, parameter.second}) {
      if (inner != nullptr) visit(*inner);
    }
  }

  void assign(std::string_view name, bool gets_number = false) {
    check_assigned_name(claim_, name);
    if (!gets_number || is_one_of(name, "_|REPLY")) may_hold_text_.insert(name);
    assigned_.insert(name);
  }

  const Claim& claim_;
  bool in_zsh_;
  Syntax syntax_;
  std::set<std::string_view> read_;
  std::set<std::string_view> assigned_;
  std::set<std::string_view> may_hold_text_;
  /// The variables in arithmetic.
  std::set<std::string_view> counters_;
  /// How many pipelines and substitutions enclose the node.
  int captures_ = 0;
};

}  // namespace

void check_assigned_name(const Claim& claim, std::string_view name) {
  // One that is in the environment is exported, and keeps its value wherever the assignment is not reached.
  require(is_name(name) && (name == "_" || !matches_one_of(name, kShellVariables)) && !is_credential_name(name) &&
              (name == "_" || !claim.variables.contains(name)),
          {"it sets ", name});
}

Syntax check_syntax(const Claim& claim, const syntax::Node& script) { return SyntaxCheck(claim).run(script); }

}  // namespace argvet::proof
