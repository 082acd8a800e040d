#include "rules/packs/habits/port_search.hpp"

#include <algorithm>
#include <cstdint>

#include "base/text.hpp"
#include "git/repository.hpp"
#include "paths/ignore.hpp"
#include "paths/paths.hpp"
#include "rules/packs/habits/addresses.hpp"

namespace argvet {
namespace {

constexpr std::string_view kTestFiles[] = {"test_*", "*_test.*", "*.test.*",  "*.spec.*", "test",
                                           "tests",  "spec",     "__tests__", "testdata"};
/// git is told to ignore these, yet they are where a project keeps its local ports.
constexpr std::string_view kSettingsFiles = ".env|.env.local|.env.development|.env.development.local";
constexpr std::size_t kMostSearchedBytes = 1 << 20;

void note_ports(std::string_view file, std::size_t line, std::string_view text, std::span<const std::string> ports,
                std::vector<PortSource>& sources) {
  for (const std::string& port : ports) {
    if (std::ranges::count(sources, port, &PortSource::port) == 0 && find_number(text, port) != npos) {
      sources.push_back({port, std::string(file), line});
    }
  }
}

}  // namespace

std::optional<std::vector<PortSource>> find_ports(Workspace& workspace, std::string_view tree,
                                                  std::span<const std::string> ports, Strings test_files) {
  const std::shared_ptr<git::Repository> repository = workspace.repository(tree);
  if (!repository) return std::nullopt;
  const auto lines = git::attempt([&] { return repository->lines_with({ports.begin(), ports.end()}); });
  if (!lines) return std::nullopt;

  IgnorePatterns tests;
  for (const std::string_view pattern : test_files.empty() ? kTestFiles : test_files) tests.add(pattern);
  std::vector<PortSource> sources;
  for (const git::MatchedLine& line : *lines) {
    if (sources.size() == ports.size()) break;
    if (!tests.cover(line.path, false)) note_ports(line.path, line.number, line.text, ports, sources);
  }
  for (const std::string_view file : Split(kSettingsFiles, '|')) {
    const std::string settings = workspace.read_file(normal_path(tree, file), kMostSearchedBytes).value_or("");
    std::size_t line = 0;
    for (const std::string_view text : Split(settings, '\n')) note_ports(file, ++line, text, ports, sources);
  }
  return sources;
}

std::vector<std::string> ports_near(std::string_view port) {
  std::vector<std::string> near;
  const auto add = [&](std::size_t at, std::size_t dropped, std::string_view added) {
    std::string other = std::string(port).replace(at, dropped, added);
    const std::int64_t number = parse_integer(other).value_or(0);
    if (number < 1024 || number > UINT16_MAX || other.starts_with('0') || other == port) return;
    if (std::ranges::count(near, other) == 0) near.push_back(std::move(other));
  };
  for (std::size_t at = 0; at <= port.size(); ++at) {
    for (char digit = '0'; digit <= '9'; ++digit) {
      add(at, 1, {&digit, 1});
      add(at, 0, {&digit, 1});
    }
    add(at, 1, "");
    if (at + 1 < port.size()) add(at, 2, std::string{port[at + 1], port[at]});
  }
  return near;
}

}  // namespace argvet
