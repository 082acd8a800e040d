#include "hosts/common/reply.hpp"

#include <nlohmann/json.hpp>

#include "base/json/json.hpp"
#include "base/text.hpp"

namespace argvet {

Reply Form::with(std::string_view text, std::string_view second) const {
  Reply reply{.err = on_standard_error ? concat({text, "\n"}) : "", .status = status};
  for (const char c : json) {
    if (c == '@' || c == '%') {
      reply.out += json_string(c == '@' ? text : second);
    } else {
      reply.out += c;
    }
  }
  if (!json.empty()) reply.out += '\n';
  return reply;
}

std::string Notice::joined() const {
  if (contains(for_agent, for_person)) return std::string(for_agent);
  return concat({for_agent, for_agent.empty() ? "" : "\n", for_person});
}

Reply as_context_and_message(const Notice& notice) {
  Json answer = Json::object();
  if (!notice.for_person.empty()) answer["systemMessage"] = notice.for_person;
  if (!notice.for_agent.empty()) {
    answer["hookSpecificOutput"] = {{"hookEventName", notice.event}, {"additionalContext", notice.for_agent}};
  }
  return {.out = dump(answer) + '\n'};
}

}  // namespace argvet
