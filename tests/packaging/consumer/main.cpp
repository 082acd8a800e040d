// A program outside the project: consumer COMMAND [RULE-FILE...]
#include <argvet/argvet.hpp>
#include <cstdio>
#include <stdexcept>

int main(int argc, char** argv) try {
  argvet::Guard::Options options;
  options.rule_files.assign(argv + 2, argv + argc);
  const argvet::Guard::Result result = argvet::Guard(options).check(argv[1]);
  std::puts(result.json.c_str());
  for (const argvet::Guard::Finding& finding : result.findings) {
    std::printf("%s %zu %zu\n", finding.rule.c_str(), finding.start, finding.end);
  }
  std::fputs(result.reason.c_str(), stderr);
  return result.stops() ? 1 : 0;
} catch (const std::runtime_error& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
