#pragma once

#include "engine/report.hpp"
#include "evidence/inspector.hpp"

namespace argvet {

/// A file that the command sources gives its values to later words. This takes the secret ones out of the report.
void mask_secrets(evidence::Inspector& inspector, Report& report);

}  // namespace argvet
