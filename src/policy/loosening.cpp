#include "policy/loosening.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "base/json/lookup.hpp"
#include "base/text.hpp"
#include "programs/catalog.hpp"

namespace argvet {
namespace {

/// Empty if there is no reason to ask for trust.
using TrustReason = std::string;

bool loosens_rule(const ForeignJson& entry, const Rule& rule) {
  const std::optional<Verdict> tier = tier_named(text_at(entry, {"tier"}));
  return (tier && *tier < rule.tier) || entry.contains("pattern") || entry.contains("patterns") ||
         (entry.contains("scope") && entry["scope"] != "anywhere");
}

/// Takes out what the document has a known rule say, and returns those settings.
std::vector<std::string> take_wording(ForeignJson& document, const Registry& before) {
  std::vector<std::string> settings;
  const auto entries = document.find("entries");
  if (entries == document.end() || !entries->is_object()) return settings;
  for (auto& [id, entry] : entries->get_ref<ForeignJson::object_t&>()) {
    if (before.find(id) == nullptr) continue;
    for (const char* key : {"why", "successor", "fixtures"}) {
      if (!entry.contains(key)) continue;
      settings.push_back(concat({"entries.", id, ".", key, ": ", entry[key].dump()}));
      entry.erase(key);
    }
  }
  return settings;
}

/// Takes the loosenings out of one document. It may be of any shape: applying it reports that.
class ProjectSplitter {
 public:
  ProjectSplitter(const Layers& outer, const Registry& before, std::vector<Loosening>& found)
      : outer_(outer), before_(before), found_(found) {}

  ForeignJson rest_of(ForeignJson document) {
    for (const auto& member : document.items()) {
      if (member.key() == "exceptions") take_exceptions(member.value());
      if (is_one_of(member.key(), "entries|limits|packs|programs")) take_members(member.key(), member.value());
    }
    for (std::string& setting : take_wording(document, before_))
      found_.push_back({std::move(setting), "It changes what a rule tells the agent."});
    for (const char* key : {"disabled", "saves", "test_files", "unattended"}) {
      if (document.contains(key) && takes(key, document[key], about_setting(key, document[key]))) document.erase(key);
    }
    // Of a pack that cannot be turned off, the rules that are the project's own affair still are.
    ForeignJson& entries = document.emplace("entries", ForeignJson::object()).first.value();
    for (const Rule& rule : before_.rules()) {
      if (!entries.is_object() || !packs_taken_.contains(rule.pack) || !about_rule(rule).empty()) continue;
      entries[std::string(rule.id)] = {{"tier", "off"}};
    }
    return document;
  }

 private:
  bool takes(const std::string& name, const ForeignJson& value, TrustReason reason) {
    if (reason.empty()) return false;
    found_.push_back({concat({name, ": ", value.dump()}), std::move(reason)});
    return true;
  }

  void take_exceptions(ForeignJson& exceptions) {
    if (!exceptions.is_array()) return;
    std::erase_if(exceptions.get_ref<ForeignJson::array_t&>(), [&](const ForeignJson& exception) {
      const Rule* rule = before_.find(text_at(exception, {"rule"}));
      return rule != nullptr && takes("exceptions", exception, about_rule(*rule));
    });
  }

  void take_members(const std::string& section, ForeignJson& object) {
    if (!object.is_object()) return;
    std::erase_if(object.get_ref<ForeignJson::object_t&>(), [&](const auto& member) {
      const auto& [name, value] = member;
      if (!takes(concat({section, ".", name}), value, about_member(section, name, value))) return false;
      if (section == "packs") packs_taken_.insert(name);
      return true;
    });
  }

  TrustReason about_member(const std::string& section, const std::string& name, const ForeignJson& value) const {
    if (section == "programs") return about_programs(name);
    if (section == "packs") return value == false ? about_pack(name) : "";
    if (section == "limits") {
      return set_outside([&](const Layer& layer) {
        const ForeignJson* limit = value_at(*layer.document, {section, name});
        return limit != nullptr && *limit < value;
      });
    }
    const Rule* rule = before_.find(name);
    return rule != nullptr && loosens_rule(value, *rule) ? about_rule(*rule) : "";
  }

  TrustReason about_setting(const std::string& key, const ForeignJson& value) const {
    if (key == "disabled") return value == true ? "It turns every rule off." : "";
    if (key == "saves") return "It decides what is saved for `argvet undo`.";
    if (key == "unattended") return "It decides whether you are asked.";
    return set_outside([&](const Layer& layer) { return layer.document->value(key, value) != value; });
  }

  TrustReason about_rule(const Rule& rule) const {
    if (rule.needs_trust) return concat({rule.id, " protects what lies outside the project."});
    return set_outside([&](const Layer& layer) {
      const ForeignJson* pack = value_at(*layer.document, {"packs", rule.pack});
      return value_at(*layer.document, {"entries", rule.id}) != nullptr || (pack != nullptr && *pack != false);
    });
  }

  TrustReason about_pack(std::string_view pack) const {
    for (const Rule& rule : before_.rules()) {
      if (TrustReason reason = rule.pack == pack && before_.is_on(rule) ? about_rule(rule) : ""; !reason.empty())
        return reason;
    }
    return "";
  }

  TrustReason about_programs(std::string_view families) const {
    for (const std::string_view family : Split(families, ',')) {
      for (const std::string_view name : Split(trim(family), '|')) {
        if (contains(name, '*') || is_known_program(name) || is_known_program(lower_case(name))) {
          return concat({"It changes what every rule knows of ", name, "."});
        }
      }
    }
    return "";
  }

  /// A rule may name a program that has no spec.
  bool is_known_program(std::string_view name) const {
    const auto needs_trust = [&](const IndexEntry& entry) { return !about_rule(*entry.rule).empty(); };
    return find_program(name, before_.settings().programs) != nullptr ||
           std::ranges::any_of(before_.for_program(name), needs_trust);
  }

  template <class Sets>
  TrustReason set_outside(const Sets& sets) const {
    const auto layer = std::find_if(outer_.rbegin(), outer_.rend(), sets);
    return layer != outer_.rend() ? concat({"It overrides ", layer->file, "."}) : "";
  }

  const Layers& outer_;
  const Registry& before_;
  std::vector<Loosening>& found_;
  std::set<std::string, std::less<>> packs_taken_;
};

}  // namespace

ProjectParts split_project(const Layers& project, const Layers& outer, const Registry& before) {
  ProjectParts parts;
  for (const Layer& layer : project) {
    ProjectSplitter splitter(outer, before, parts.loosenings);
    parts.rest.push_back({layer.file, std::make_shared<const ForeignJson>(splitter.rest_of(*layer.document))});
    const auto plain = std::make_shared<ForeignJson>(*layer.document);
    take_wording(*plain, before);
    parts.without_wording.push_back({layer.file, plain});
  }
  return parts;
}

}  // namespace argvet
