#include "rules/packs/databases/scripted.hpp"

#include <algorithm>
#include <string>

#include "base/glob.hpp"

namespace argvet {
namespace {

/// `shapes` are texts "a|b" of which the outline of a script holds one. A `^` stands for the name of a model.
struct Hazard {
  std::string_view client;
  std::string_view shapes;
  ScriptedLoss loss;
};

constexpr Hazard kHazards[] = {
    {"mongosh", ".dropDatabase(|{dropDatabase:", {rule::kMongoDrop, "dropDatabase"}},
    {"mongosh", ".drop(|Command({drop:", {rule::kMongoDrop, "drop"}},
    {"mongosh", ".deleteMany({})|.deleteMany({},|.deleteMany()", {rule::kMongoChangeAll, "deleteMany"}},
    {"mongosh", ".remove({})|.remove()", {rule::kMongoChangeAll, "remove"}},
    {"mongosh", ".updateMany({},", {rule::kMongoChangeAll, "updateMany"}},
    {"rails", "^.delete_all|^.all.delete_all|^.unscoped.delete_all", {rule::kOrmDeleteAll, "delete_all"}},
    {"rails", "^.destroy_all|^.all.destroy_all|^.unscoped.destroy_all", {rule::kOrmDeleteAll, "destroy_all"}},
    {"rails", "connection.truncate", {rule::kOrmDeleteAll, "truncate"}},
    {"rails", "connection.drop_table", {rule::kOrmDeleteAll, "drop_table"}},
    {"django-admin", ".objects.all().delete(|.objects.filter().delete(", {rule::kOrmDeleteAll, "delete"}},
    {"artisan", "::truncate(|->truncate(", {rule::kOrmDeleteAll, "truncate"}},
    {"artisan", "::query()->delete(|::table('')->delete()", {rule::kOrmDeleteAll, "delete"}},
    {"artisan", "Schema::drop(|Schema::dropIfExists(|Schema::dropAllTables(", {rule::kOrmDeleteAll, "Schema::drop"}},
};

/// The script without blanks and comments, and with each string as `''`.
std::string outline_of(std::string_view script, std::string_view comment) {
  std::string outline;
  for (std::size_t at = 0; at < script.size(); ++at) {
    const char c = script[at];
    if (script.substr(at).starts_with(comment)) {
      at = std::min(script.find('\n', at), script.size());
    } else if (comment == "//" && script.substr(at).starts_with("/*")) {
      at = std::min(script.find("*/", at + 2), script.size()) + 1;
    } else if (contains("'\"`", c)) {
      for (++at; at < script.size() && script[at] != c;) at += script[at] == '\\' ? 2 : 1;
      outline += "''";
    } else if (!contains(" \t\r\n", c)) {
      outline += c;
    } else if (!outline.empty() && is_name_char(outline.back()) && at + 1 < script.size() &&
               is_name_char(script[at + 1])) {
      outline += ' ';
    }
  }
  return outline;
}

bool ends_with_model(std::string_view text) {
  std::size_t start = text.size();
  while (start > 0 && is_name_char(text[start - 1])) --start;
  return start < text.size() && text[start] != to_lower(text[start]);
}

bool holds(std::string_view outline, std::string_view shapes) {
  for (const std::string_view shape : Split(shapes, '|')) {
    const bool needs_model = shape.starts_with('^');
    const std::string_view text = shape.substr(needs_model ? 1 : 0);
    for (std::size_t at = outline.find(text); at != npos; at = outline.find(text, at + 1)) {
      if (!needs_model || ends_with_model(outline.substr(0, at))) return true;
    }
  }
  return false;
}

bool is_flush(std::string_view command) {
  return equal_ignoring_case(command, "flushall") || equal_ignoring_case(command, "flushdb");
}

bool lists_every_key(const Invocation& lister) {
  if (!lister.runs("redis-cli")) return false;
  const Word* pattern = lister.args.value("--pattern");
  if (lister.args.has("--scan")) return pattern == nullptr || pattern->text == "*";
  const std::span<const Word> words = lister.args.operands;
  return words.size() == 2 && equal_ignoring_case(words[0].text, "keys") && words[1].text == "*";
}

/// Whether the words come from a list of all keys that nothing has thinned out.
bool names_every_key(const Trace& trace, std::span<const Word> keys) {
  return std::ranges::any_of(keys, [&](const Word& key) {
    const std::vector<const Invocation*> producers = trace.producers_of(key);
    return producers.size() == 1 && lists_every_key(*producers.front());
  });
}

bool flushes_redis(const Trace& trace, const Invocation& client) {
  for (const Code& script : client.code) {
    for (const std::string_view line : Split(script.text.text, '\n')) {
      if (is_flush(*Split(trim(line), ' '))) return true;
    }
  }
  // `--cluster call HOST COMMAND`
  const std::span<const Word> words = client.args.operands_from(client.args.has("--cluster") ? 1 : 0);
  if (words.empty()) return false;
  const std::string command = lower_case(words.front().text);
  if (command == "eval" && words.size() > 1)
    return matches_one_of(lower_case(words[1].text),
                          "*call(?flushall*|*call(?flushdb*|*call(?del*call(?keys?,*['\"]\\*['\"]*");
  return is_flush(command) || (is_one_of(command, "del|unlink") && names_every_key(trace, words));
}

/// `MATCH (n) DETACH DELETE n`, under any name.
bool deletes_every_node(std::string_view script) {
  const std::string outline = lower_case(outline_of(script, "//"));
  for (const std::string_view statement : Split(outline, ';')) {
    const std::size_t end = statement.find(')');
    if (statement.starts_with("match(") && end != npos && is_name(statement.substr(6, end - 6)) &&
        statement.substr(end).starts_with(")detach delete")) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::vector<ScriptedLoss> scripted_losses(const Trace& trace, const Invocation& client, Budget& budget) {
  std::vector<ScriptedLoss> losses;
  if (client.runs("redis-cli") && flushes_redis(trace, client)) losses.push_back({rule::kRedisFlush});
  for (const Code& code : client.code) {
    const std::string_view script = code.text.text;
    budget.spend_on_text(script.size(), client.span);
    if (client.runs("cypher-shell") && deletes_every_node(script)) losses.push_back({rule::kDatabaseWipe});
    const std::string outline = outline_of(script, client.has(Trait::hash_comments) ? "#" : "//");
    for (const Hazard& hazard : kHazards) {
      if (client.runs(hazard.client) && holds(outline, hazard.shapes)) losses.push_back(hazard.loss);
    }
  }
  return losses;
}

}  // namespace argvet
