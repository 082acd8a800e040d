#include "policy/layers.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/json_place.hpp"
#include "paths/paths.hpp"
#include "rules/format/rule_file.hpp"

namespace argvet {
namespace {

constexpr std::size_t kMostLayers = 32;

class LayerReader {
 public:
  LayerReader(const std::string& home, const ReadText& read, std::vector<std::string>& errors)
      : home_(home), read_(read), errors_(errors) {}

  void add(const std::string& file) {
    seen_.push_back(file);
    try {
      const auto document = std::make_shared<const ForeignJson>(parse_rule_file(read_(file), file));
      if (const auto extends = document->find("extends"); extends != document->end()) {
        const JsonPlace place{*extends, file, "extends", arena_, &errors_};
        place.on_its_own([&] { add_extended(place); });
      }
      layers.push_back({file, document});
    } catch (const std::runtime_error& error) {
      errors_.emplace_back(error.what());
    }
  }

  Layers layers;

 private:
  void add_extended(const JsonPlace& place) {
    if (place.value.is_array()) return place.elements([&](const JsonPlace& each) { add_named(each); });
    add_named(place);
  }

  void add_named(const JsonPlace& place) {
    const std::string_view name = place.text();
    if (contains(name, "://")) place.fail("only a local file can be named");
    const std::string folder(place.file.starts_with('/') ? parent_of(place.file) : "/");
    const std::string file = name.starts_with("~/") ? normal_path(home_, name.substr(2)) : normal_path(folder, name);
    if (std::ranges::find(layers, file, &Layer::file) != layers.end()) return;
    if (std::ranges::find(seen_, file) != seen_.end()) place.fail(file + " leads back to this file, or does not load");
    if (seen_.size() == kMostLayers) place.fail(concat({"more than ", std::to_string(kMostLayers), " files in all"}));
    add(file);
  }

  const std::string& home_;
  const ReadText& read_;
  std::vector<std::string>& errors_;
  std::vector<std::string> seen_;
  Arena arena_;
};

}  // namespace

Layers read_layers(const std::string& file, const std::string& home, const ReadText& read,
                   std::vector<std::string>& errors) {
  LayerReader reader(home, read, errors);
  reader.add(file);
  return std::move(reader.layers);
}

}  // namespace argvet
