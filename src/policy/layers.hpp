#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/json/json.hpp"

namespace argvet {

/// One configuration file, parsed.
struct Layer {
  std::string file;
  std::shared_ptr<const ForeignJson> document;
};

using Layers = std::vector<Layer>;

/// Gives a file's text. Throws std::runtime_error.
using ReadText = std::function<std::string(const std::string& file)>;

/// The files that `file` extends, and then itself. One that does not load is left out, with a message in `errors`.
Layers read_layers(const std::string& file, const std::string& home, const ReadText& read,
                   std::vector<std::string>& errors);

}  // namespace argvet
