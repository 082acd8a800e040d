#include "programs/inline_code.hpp"

#include "programs/text_scripts.hpp"

namespace argvet {

void describe_code(const Code& code, Call& call) {
  if (code.language == Language::awk) describe_awk_program(code.text, call);
}

}  // namespace argvet
