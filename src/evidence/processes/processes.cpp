#include "evidence/processes/processes.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "paths/paths.hpp"
#include "programs/catalog.hpp"
#include "programs/lines/filter.hpp"
#include "programs/queries/process_search.hpp"

namespace argvet::evidence {
namespace {

constexpr std::size_t kKernelNameBytes = 15;
constexpr std::size_t kProcessTableCost = 10'000;
// Steps count a regular expression's worst case, which a browser's long command lines make far too high.
constexpr std::size_t kMostSearchSteps = INT32_MAX;
constexpr std::size_t kMostSearchMilliseconds = 1000;

using ProcessTable = std::map<int, RunningProcess>;

/// What a listing says of one process. An id below 0 stands for an imagined one.
struct ProcessRow {
  int id = 0;
  std::string text;
};

std::optional<ProcessTable> read_process_table(Inspector& inspector) {
  if (inspector.workspace == nullptr || !inspector.may_spend(kProcessTableCost)) return std::nullopt;
  std::optional<std::vector<RunningProcess>> processes = inspector.workspace->processes();
  if (!processes) return std::nullopt;
  ProcessTable table;
  for (RunningProcess& process : *processes) table[process.id] = std::move(process);
  return table;
}

std::string_view program_of(const RunningProcess& process) {
  return base_name(std::string_view(process.arguments).substr(0, process.arguments.find(' ')));
}

bool any_form(std::string_view name, bool (*holds)(const ProgramForm&)) {
  const Program* program = find_program(lower_case(name));
  return program != nullptr && std::ranges::any_of(program->forms, holds);
}

bool is_application(const RunningProcess& process) {
  const auto faces_user = [](const ProgramForm& form) { return form.traits.has(Trait::faces_user); };
  return !contains(process.arguments, " --headless") &&
         (any_form(process.name, faces_user) || any_form(program_of(process), faces_user) ||
          process.arguments.starts_with("/Applications/"));
}

/// A server's name is specific enough for a look to decide.
bool is_common_name(std::string_view name) {
  return find_program(lower_case(name)) != nullptr &&
         !any_form(name, [](const ProgramForm& form) { return !form.default_port.empty(); });
}

bool runs_from_tree(Inspector& inspector, const RunningProcess& process) {
  Workspace& workspace = *inspector.workspace;
  const std::string tree = workspace.real_path(inspector.working_tree());
  if (process.directory.empty() || !is_within(process.directory, tree)) return false;
  return !is_within(workspace.real_path(inspector.request.environment.home), tree) &&
         workspace.working_tree_of(process.directory) == workspace.working_tree_of(tree);
}

Victim::Relation relation_of(Inspector& inspector, const RunningProcess& process) {
  using enum Victim::Relation;
  if (process.kin == RunningProcess::Kin::ancestor) return agent;
  if (is_application(process)) return application;
  if (!process.is_own) return other_user;
  return runs_from_tree(inspector, process) ? ours : elsewhere;
}

/// Adds a bare process for each common name in the pipeline. A search that finds one is too wide.
void imagine_common_processes(std::span<const Invocation* const> pipeline, ProcessTable& table) {
  for (const Invocation* invocation : pipeline) {
    for (const Word& word : invocation->argv.subspan(1)) {
      std::string text(word.text);
      std::erase_if(text, [](char c) { return c == '[' || c == ']'; });
      std::ranges::replace_if(
          text, [](char c) { return !is_name_char(c) && c != '-' && c != '.'; }, ' ');
      for (const std::string_view name : Split(text, ' ')) {
        const int id = std::min(table.empty() ? 0 : table.begin()->first, 0) - 1;
        if (is_common_name(name)) table[id] = {.id = id, .name = std::string(name), .arguments = std::string(name)};
      }
    }
  }
}

bool pattern_finds(const lines::Regex& regex, bool is_exact, std::string_view text) {
  const std::optional<lines::Regex::Groups> found = regex.find(lines::marked(text));
  return found && (!is_exact || found->front().size() == text.size());
}

/// Throws NotFollowed and Unreadable.
std::vector<ProcessRow> rows_by_text(const ProcessSearch& search, const ProcessTable& table, std::string_view user,
                                     Budget& budget) {
  std::vector<lines::Regex> regexes;
  for (const std::string_view pattern : search.patterns) {
    regexes.emplace_back(pattern, search.dialect, search.ignores_case, budget);
    if (search.dialect != lines::Dialect::fixed) continue;
    regexes.emplace_back(pattern.substr(0, kKernelNameBytes), search.dialect, search.ignores_case, budget);
  }
  std::vector<ProcessRow> rows;
  for (const auto& [id, each] : table) {
    const RunningProcess& process = each;
    const bool by_name = search.by == ProcessSearch::By::name || process.arguments.empty();
    const auto finds = [&](const lines::Regex& regex) {
      return by_name ? pattern_finds(regex, search.is_exact, process.name) ||
                           pattern_finds(regex, search.is_exact, program_of(process))
                     : pattern_finds(regex, search.is_exact, process.arguments);
    };
    if (!regexes.empty() && std::ranges::none_of(regexes, finds)) continue;
    rows.push_back(
        {id, concat({process.is_own ? user : "root", " ", std::to_string(id), " ", std::to_string(process.parent),
                     " 0 0 0 ? S 0 0 ", by_name ? process.name : process.arguments})});
  }
  return rows;
}

/// It holds each way in which lsof, ss and netstat write a socket.
std::string socket_row(const OpenSocket& socket, std::string_view name) {
  const std::string id = std::to_string(socket.process);
  std::string row = concat({name, " ", id, " tcp TCP udp UDP ", socket.is_listening ? "(LISTEN) " : "(ESTABLISHED) "});
  for (const std::uint16_t port : {socket.local_port, socket.remote_port}) {
    for (const char* address : {"0.0.0.0:", "127.0.0.1:", "localhost:", "*:", "*.", "[::]:", "[::1]:", ":::"}) {
      row += concat({address, std::to_string(port), " "});
    }
  }
  return concat({row, id, "/", name, " users:((\"", name, "\",pid=", id, ",fd=3))"});
}

/// A row's id is 0 if the socket's process cannot be seen.
std::optional<std::vector<ProcessRow>> rows_by_port(const ProcessSearch& search, const ProcessTable& table,
                                                    Workspace& workspace) {
  const auto is_named = [&](std::uint16_t port) {
    return std::ranges::any_of(search.ports,
                               [&](const auto& range) { return range.first <= port && port <= range.last; });
  };
  const std::optional<std::vector<OpenSocket>> sockets = workspace.sockets([&](const OpenSocket& socket) {
    return (socket.is_listening || !search.only_listeners) &&
           (is_named(socket.local_port) || (search.with_clients && is_named(socket.remote_port)));
  });
  if (!sockets) return std::nullopt;
  for (const auto& [first, last] : search.ports) {
    const auto port = static_cast<std::uint16_t>(first);
    const bool is_hidden = first == last && std::ranges::count(*sockets, port, &OpenSocket::local_port) == 0 &&
                           workspace.is_listening(port);
    if (is_hidden) return std::nullopt;
  }
  std::vector<ProcessRow> rows;
  for (const OpenSocket& socket : *sockets) {
    const auto holder = table.find(socket.process);
    rows.push_back(holder != table.end() ? ProcessRow{socket.process, socket_row(socket, holder->second.name)}
                                         : ProcessRow{0, socket_row(socket, "")});
  }
  return rows;
}

/// The rows' columns are not the real ones, so a filter that compares them or counts on their place is not followed.
bool chooses_by_text(const Invocation& filter) {
  const std::string_view signs = filter.runs("awk") ? "^<>=~" : "^";
  return filter.program != nullptr &&
         std::ranges::none_of(filter.argv, [&](const Word& word) { return word.text.find_first_of(signs) != npos; });
}

/// Drops the rows that the filter is sure to drop. Returns whether it could be followed.
bool narrow(std::vector<ProcessRow>& rows, const Invocation& filter, Arena& arena, Budget& budget) {
  if (!chooses_by_text(filter)) return false;
  std::vector<ProcessRow> kept;
  for (const ProcessRow& row : rows) {
    const std::optional<lines::Text> output =
        lines::output_of({filter.name, *filter.program, filter.args, arena, budget},
                         {.lines = {lines::marked(row.text)}, .is_numbered = false});
    if (!output) return false;
    for (const lines::Line& line : output->lines) kept.push_back({row.id, lines::bytes_of(line)});
  }
  rows = std::move(kept);
  return true;
}

std::optional<std::vector<ProcessRow>> rows_of(Inspector& inspector, std::span<const Invocation* const> pipeline,
                                               const ProcessTable& table) {
  const std::optional<ProcessSearch> search = read_process_search(pipeline.front()->name, pipeline.front()->args);
  if (!search) return std::nullopt;
  // A machine with many processes is no reason to refuse a command.
  Budget budget{Limits{.steps = kMostSearchSteps, .deadline_ms = kMostSearchMilliseconds}};
  std::optional<std::vector<ProcessRow>> rows;
  try {
    rows = search->by == ProcessSearch::By::port
               ? rows_by_port(*search, table, *inspector.workspace)
               : rows_by_text(*search, table, base_name(inspector.request.environment.home), budget);
  } catch (const lines::NotFollowed&) {
    return std::nullopt;
  } catch (const Unreadable&) {
    return std::nullopt;
  }
  for (const Invocation* filter : pipeline.subspan(1)) {
    if (!rows || !search->prints_rows) break;
    if (!narrow(*rows, *filter, inspector.arena, budget)) {
      // A list of every process says nothing about what would be hit.
      return filter == pipeline[1] && search->by != ProcessSearch::By::port ? std::nullopt : rows;
    }
    // Once a column is cut out, what is left of a row is not what the next filter would see.
    if (filter->has(Trait::rewrites_lines) || filter->args.has("-o")) break;
  }
  return rows;
}

}  // namespace

std::optional<Victims> found_by(Inspector& inspector, std::span<const Invocation* const> pipeline) {
  std::optional<ProcessTable> table = read_process_table(inspector);
  if (!table || pipeline.front()->machine != Machine::local) return std::nullopt;
  imagine_common_processes(pipeline, *table);
  const std::optional<std::vector<ProcessRow>> rows = rows_of(inspector, pipeline, *table);
  if (!rows) return std::nullopt;
  std::set<int> ids;
  for (const ProcessRow& row : *rows) {
    if (row.id == 0) return std::nullopt;
    const int parent = table->at(row.id).parent;
    ids.insert(row.id > 0 && row.text == std::to_string(parent) && table->contains(parent) ? parent : row.id);
  }
  Victims found;
  for (const int id : ids) {
    const RunningProcess& process = table->at(id);
    if (id < 0) found.common_name = process.name;
    if (id > 0 && process.kin != RunningProcess::Kin::self)
      found.victims.push_back({process, relation_of(inspector, process)});
  }
  return found;
}

std::optional<RunningProcess> agent_among(Inspector& inspector, std::span<const std::int64_t> ids) {
  for (const auto& [id, process] : read_process_table(inspector).value_or(ProcessTable{})) {
    if (process.kin == RunningProcess::Kin::ancestor && std::ranges::count(ids, id) > 0) return process;
  }
  return std::nullopt;
}

}  // namespace argvet::evidence
