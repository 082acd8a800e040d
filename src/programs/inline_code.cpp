#include "programs/inline_code.hpp"

namespace argvet {

void describe_code(const Code& /*code*/, Call& /*call*/) {}

}  // namespace argvet
