#include "programs/queries/process_search.hpp"

#include <algorithm>

#include "paths/glob.hpp"

namespace argvet {
namespace {

using Search = std::optional<ProcessSearch>;

/// pkill takes `-HUP` and `-fx` alike, so its options are not taken apart.
bool has_letter(const Arguments& args, char letter, std::string_view long_name) {
  return std::ranges::any_of(args.options, [&](const Option& option) {
    const std::string_view name = trim_start(option.name, "-");
    const bool is_cluster = name.size() <= 4 && !is_one_of(name, "echo|full|term|kill|int|hup|quit|wait|list|user");
    return name == long_name || (is_cluster && contains(name, letter));
  });
}

ProcessSearch by_operands(const Arguments& args) {
  ProcessSearch search;
  for (const Word& operand : args.operands) search.patterns.push_back(operand.text);
  return search;
}

/// Adds "3000,4000-4010". Returns whether that is what it was.
bool add_ports(std::string_view list, ProcessSearch& search) {
  for (const std::string_view range : Split(list, ',')) {
    const std::size_t dash = range.find('-');
    const std::optional<std::int64_t> first = parse_integer(range.substr(0, dash));
    const std::optional<std::int64_t> last = parse_integer(range.substr(dash + 1));
    if (!first || !last) return false;
    search.ports.push_back({*first, *last});
  }
  return !list.empty();
}

Search pgrep_search(const Arguments& args) {
  if (has_letter(args, 'v', "inverse")) return std::nullopt;
  ProcessSearch search = by_operands(args);
  if (has_letter(args, 'f', "full")) search.by = ProcessSearch::By::arguments;
  search.is_exact = has_letter(args, 'x', "exact");
  search.ignores_case = has_letter(args, 'i', "ignore-case");
  return search;
}

Search exact_name_search(const Arguments& args) {
  if (has_letter(args, 'g', "process-group")) return std::nullopt;
  ProcessSearch search = by_operands(args);
  search.is_exact = !has_letter(args, 'r', "regexp") && !has_letter(args, 'm', "regexp");
  if (search.is_exact) search.dialect = lines::Dialect::fixed;
  search.ignores_case = has_letter(args, 'I', "ignore-case");
  return search;
}

Search ps_search(const Arguments& args) {
  const auto names_other_ids = [](const Word& word) {
    return matches_one_of(word.text, "*ppid*|*pgid*|*pgrp*|*sid*|*sess*");
  };
  if (std::ranges::any_of(args.operands, names_other_ids) ||
      std::ranges::any_of(args.options, [&](const Option& option) { return names_other_ids(*option.word); })) {
    return std::nullopt;
  }
  return ProcessSearch{.by = ProcessSearch::By::arguments, .prints_rows = true};
}

Search lsof_search(const Arguments& args) {
  if (!args.has("-i") || !args.operands.empty() || !args.has_only("-i|-s|-t|-n|-P|-a|-w|-l|-b")) return std::nullopt;
  ProcessSearch search{.by = ProcessSearch::By::port, .with_clients = true, .prints_rows = !args.has("-t")};
  for (const Option& option : args.options) {
    if (option.value != nullptr && !option.value->known()) return std::nullopt;
    const std::string_view value = option.value != nullptr ? option.value->text : "";
    if (option.name == "-s") search.only_listeners = equal_ignoring_case(value, "tcp:listen");
    if (option.name != "-i") continue;
    if (!contains(value, ':'))
      search.ports.emplace_back();
    else if (!add_ports(value.substr(value.rfind(':') + 1), search))
      return std::nullopt;
  }
  return search;
}

Search fuser_search(const Arguments& args) {
  const Word* space = args.value("-n|--namespace");
  ProcessSearch search{.by = ProcessSearch::By::port};
  for (const Word& operand : args.operands) {
    const bool names_space = operand.text.ends_with("/tcp") || operand.text.ends_with("/udp");
    if (!names_space && (space == nullptr || !space->is("tcp|udp"))) return std::nullopt;
    const std::string_view port = operand.text.substr(0, operand.text.find('/'));
    if (!is_digits(port) || !add_ports(port, search)) return std::nullopt;
  }
  return search;
}

/// kill-port and its kin. fkill writes a port as ":3000", and takes anything else for a name or an id.
Search port_killer_search(const Arguments& args, std::string_view prefix) {
  ProcessSearch search{.by = ProcessSearch::By::port, .only_listeners = true};
  for (const Word& operand : args.operands) {
    if (!operand.text.starts_with(prefix) || !add_ports(operand.text.substr(prefix.size()), search))
      return std::nullopt;
  }
  return search;
}

/// ss and netstat. A filter of ss is followed if it is as plain as `sport = :3000`.
Search socket_list_search(const Arguments& args) {
  ProcessSearch search{.by = ProcessSearch::By::port,
                       .only_listeners = args.has("-l|--listening") && !args.has("-a|--all"),
                       .with_clients = true,
                       .prints_rows = true};
  for (const Word& operand : args.operands) {
    for (const std::string_view word : Split(operand.text, ' ')) {
      if (!is_one_of(word, "sport|dport|src|=|==|eq|or|(|)|") &&
          !(word.starts_with(':') && add_ports(word.substr(1), search)))
        return std::nullopt;
    }
  }
  if (search.ports.empty()) search.ports.emplace_back();
  return search;
}

}  // namespace

std::optional<ProcessSearch> read_process_search(std::string_view name, const Arguments& args) {
  const auto is_unknown = [](const Word& word) { return word.has(Part::Kind::unknown); };
  if (args.has_unread_word || std::ranges::any_of(args.operands, is_unknown)) return std::nullopt;
  if (is_one_of(name, "pgrep|pkill")) return pgrep_search(args);
  if (is_one_of(name, "killall|pidof")) return exact_name_search(args);
  if (is_one_of(name, "ss|netstat")) return socket_list_search(args);
  if (is_one_of(name, "kill-port|killport|fkill")) return port_killer_search(args, name == "fkill" ? ":" : "");
  if (name == "ps") return ps_search(args);
  if (name == "lsof") return lsof_search(args);
  return name == "fuser" ? fuser_search(args) : std::nullopt;
}

}  // namespace argvet
