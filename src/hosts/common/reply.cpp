#include "hosts/common/reply.hpp"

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

}  // namespace argvet
