#include <compare>
#include <map>

#include "parse/escapes.hpp"
#include "programs/lines/awk_tree.hpp"
#include "programs/lines/filter.hpp"
#include "programs/lines/regex.hpp"

namespace argvet::lines {
namespace {

constexpr std::size_t kMostAwkFields = 1024;

/// Runs a program. A statement that may not be reached prints, but hides nothing.
class AwkRun {
 public:
  AwkRun(const Filter& awk, const Text& input) : input_(input), budget_(awk.budget) {
    allow_only(awk, "-F|--field-separator|-v|--assign");
    for (const Option& option : awk.args.options) {
      const std::string value = decode_printed(fixed_text(option.value));
      const std::size_t equals = is_one_of(option.name, "-v|--assign") ? value.find('=') : npos;
      variables_[equals == npos ? "FS" : value.substr(0, equals)] = marked(value.substr(equals + 1));
    }
    const std::span<const Word> files = awk.args.operands_from(1);
    if (awk.args.operands.empty() ||
        std::ranges::any_of(files, [](const Word& file) { return contains(file.text, '='); }))
      throw NotFollowed{};
    rules_ = parse_awk(fixed_text(awk.args.operands.data()), budget_);
  }

  Text output() {
    run_rules("BEGIN");
    for (const char* separator : {"RS", "ORS", "IGNORECASE"}) {
      if (variables_.contains(separator)) throw NotFollowed{};
    }
    for (; number_ < input_.lines.size() && !has_exited_; run_rules("")) set_record(input_.lines[number_++]);
    run_rules("END");
    return output_;
  }

 private:
  void run_rules(std::string_view phase) {
    has_left_ = false;
    for (const AwkNode& rule : rules_) {
      const AwkNode& pattern = rule.children[0];
      if ((is_one_of(pattern.token, "BEGIN|END") ? pattern.token : "") != phase || has_left_) continue;
      run(rule.children[1], phase.empty() ? truth_of(pattern) : Answer::yes);
    }
  }

  void run(const AwkNode& node, Answer reached) {
    budget_.spend(1, {});
    if (reached == Answer::no || has_left_) return;
    const std::vector<AwkNode>& parts = node.children;
    if (node.token == "{") {
      for (const AwkNode& statement : parts) run(statement, reached);
    } else if (node.token == "if") {
      const Answer holds = truth_of(parts[0]);
      run(parts[1], std::min(reached, holds));
      if (parts.size() > 2) run(parts[2], std::min(reached, opposite(holds)));
    } else if (node.token.starts_with("print")) {
      // A format is taken to show its values whole, and may leave out the line's end.
      output_.lines.push_back(parts.empty() ? fields_[0] : joined(parts, variables_["OFS"]));
      output_.is_sample = output_.is_sample || node.token == "printf";
    } else if (is_one_of(node.token, "next|exit")) {
      has_left_ = reached == Answer::yes;
      has_exited_ = has_exited_ || (has_left_ && node.token == "exit");
    } else if (node.token == "=") {
      assign(parts[0], value_of(parts[1]), reached);
    } else if (is_one_of(node.token, "sub|gsub") && parts.size() > 1) {
      const AwkNode record{"$", {{"0"}}};
      const AwkNode& target = parts.size() > 2 ? parts[2] : record;
      Line value = value_of(target);
      if (regex_of(parts[0]).substitute(value, literal_of(parts[1]), 1, node.token == "sub" ? 1 : npos))
        assign(target, value, reached);
    } else {
      throw NotFollowed{};
    }
  }

  void assign(const AwkNode& target, Line value, Answer reached) {
    if (reached == Answer::maybe) {
      if (!input_.is_sample) throw NotFollowed{};
      value = value_of(target) + value;
    }
    if (target.token != "$") {
      if (!is_name(target.token) || is_one_of(target.token, "NF|NR")) throw NotFollowed{};
      variables_[std::string(target.token)] = value;
      return;
    }
    const std::size_t index = number_of(target.children[0]);
    if (index == 0) return set_record(value);
    if (index > kMostAwkFields) throw NotFollowed{};
    fields_.resize(std::max(fields_.size(), index + 1));
    fields_[index] = value;
    fields_[0].clear();
    for (std::size_t at = 1; at < fields_.size(); ++at)
      fields_[0] += (at > 1 ? variables_["OFS"] : Line()) + fields_[at];
    budget_.spend(fields_.size() + cost::copy(fields_[0].size()), {});
  }

  void set_record(const Line& record) {
    fields_ = {record};
    const std::string separator = bytes_of(variables_["FS"]);
    if (separator.empty()) throw NotFollowed{};
    std::size_t start = 0;
    const auto add_field = [&](std::size_t end) {
      if (end > start || (separator != " " && !record.empty())) fields_.push_back(record.substr(start, end - start));
    };
    if (separator.size() == 1) {
      // A regular expression would take quadratic time on a long line.
      const std::string bytes = bytes_of(record);
      const std::string signs = separator == " " ? " \t" : separator;
      budget_.spend(1 + cost::copy(bytes.size()), {});
      for (std::size_t end = 0; (end = bytes.find_first_of(signs, start)) != npos; start = end + 1) add_field(end);
    } else {
      for (const Regex::Groups& groups : regex_for(separator).find_all(record)) {
        add_field(groups[0].start);
        start = groups[0].end;
      }
    }
    add_field(record.size());
  }

  Answer truth_of(const AwkNode& node) {
    const std::vector<AwkNode>& parts = node.children;
    if (node.token == "!") return opposite(truth_of(parts[0]));
    if (node.token == "&&") return std::min(truth_of(parts[0]), truth_of(parts[1]));
    if (node.token == "||") return std::max(truth_of(parts[0]), truth_of(parts[1]));
    if (is_digits(node.token)) return answer_of(node.token != "0");
    if (node.token.starts_with('/')) return input_.by_contents(regex_of(node).find(fields_[0]).has_value());
    if (is_one_of(node.token, "~|!~"))
      return input_.by_contents(regex_of(parts[1]).find(value_of(parts[0])).has_value() == (node.token == "~"));
    if (!is_one_of(node.token, "==|!=|<|<=|>|>=")) return input_.by_contents(!is_zero_or_empty(value_of(node)));
    const std::string left = bytes_of(value_of(parts[0]));
    const std::string right = bytes_of(value_of(parts[1]));
    const auto order =
        is_digits(left) && is_digits(right) ? fixed_number(left) <=> fixed_number(right) : left <=> right;
    const bool holds = node.token == "!=" ? std::is_neq(order)
                                          : contains(node.token, std::is_lt(order)   ? '<'
                                                                 : std::is_gt(order) ? '>'
                                                                                     : '=');
    const bool counts = std::ranges::any_of(parts, [](const AwkNode& side) { return is_one_of(side.token, "NR|FNR"); });
    return counts ? input_.by_number(holds) : input_.by_contents(holds);
  }

  static bool is_zero_or_empty(const Line& value) { return value.empty() || bytes_of(value) == "0"; }

  Line value_of(const AwkNode& node) {
    Line value = computed(node);
    budget_.spend(1 + cost::copy(value.size()), {});
    return value;
  }

  Line computed(const AwkNode& node) {
    const std::string_view token = node.token;
    const std::vector<AwkNode>& parts = node.children;
    const auto number = [](std::size_t value) { return marked(std::to_string(value)); };
    if (is_digits(token)) return marked(token);
    if (token.starts_with('"')) return marked(literal_of(node));
    if (token == " ") return joined(parts, {});
    if (token == "$") return number_of(parts[0]) < fields_.size() ? fields_[number_of(parts[0])] : Line();
    if (token == "length") return number(parts.empty() ? fields_[0].size() : value_of(parts[0]).size());
    if (token == "?") {
      const Answer holds = truth_of(parts[0]);
      return (holds != Answer::no ? value_of(parts[1]) : Line()) + (holds != Answer::yes ? value_of(parts[2]) : Line());
    }
    if (token == "index" && parts.size() == 2)
      return number(bytes_of(value_of(parts[0])).find(bytes_of(value_of(parts[1]))) + 1);
    if (token == "substr" && parts.size() > 1) {
      const Line whole = value_of(parts[0]);
      const std::size_t start = std::clamp<std::size_t>(number_of(parts[1]), 1, whole.size() + 1);
      return whole.substr(start - 1, parts.size() > 2 ? number_of(parts[2]) : npos);
    }
    if (is_one_of(token, "tolower|toupper") && parts.size() == 1) {
      Line value = value_of(parts[0]);
      for (char16_t& unit : value) {
        const char byte = (token == "tolower" ? to_lower : to_upper)(static_cast<char>(unit & 0xff));
        unit = marked({&byte, 1}, mark_of(unit)).front();
      }
      return value;
    }
    if (!is_name(token) || !parts.empty()) throw NotFollowed{};
    if (is_one_of(token, "NF|NR|FNR")) return number(token == "NF" ? fields_.size() - 1 : number_);
    const auto found = variables_.find(token);
    return found != variables_.end() ? found->second : Line();
  }

  Line joined(const std::vector<AwkNode>& parts, const Line& separator) {
    Line whole;
    for (const AwkNode& part : parts) whole += (&part == parts.data() ? Line() : separator) + value_of(part);
    return whole;
  }

  std::size_t number_of(const AwkNode& node) { return fixed_number(bytes_of(value_of(node))); }

  static std::string literal_of(const AwkNode& node) {
    if (!node.token.starts_with('"')) throw NotFollowed{};
    return decode_printed(node.token.substr(1, node.token.size() - 2));
  }

  const Regex& regex_of(const AwkNode& node) {
    return regex_for(node.token.starts_with('/') ? std::string(node.token.substr(1, node.token.size() - 2))
                                                 : bytes_of(value_of(node)));
  }
  const Regex& regex_for(const std::string& pattern) {
    return regexes_.try_emplace(pattern, pattern, Dialect::extended, false, budget_).first->second;
  }

  const Text& input_;
  Budget& budget_;
  std::vector<AwkNode> rules_;
  std::map<std::string, Line, std::less<>> variables_{{"FS", u" "}, {"OFS", u" "}};
  std::map<std::string, Regex> regexes_;
  /// `$0`, `$1` and so on.
  std::vector<Line> fields_{Line()};
  Text output_{{}, input_.is_sample, false};
  std::size_t number_ = 0;
  /// The rules are over for this line.
  bool has_left_ = false;
  bool has_exited_ = false;
};

}  // namespace

Text awk_output(const Filter& awk, const Text& input) { return AwkRun(awk, input).output(); }

}  // namespace argvet::lines
