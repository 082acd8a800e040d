#include "rules/packs/databases/scripted.hpp"

#include <algorithm>
#include <iterator>
#include <string>

#include "paths/glob.hpp"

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
    {"flask", "db.drop_all(|.query.delete(", {rule::kOrmDeleteAll, "drop_all or delete"}},
    {"artisan", "::truncate(|->truncate(", {rule::kOrmDeleteAll, "truncate"}},
    {"artisan", "::query()->delete(|::table('')->delete()", {rule::kOrmDeleteAll, "delete"}},
    {"artisan", "Schema::drop(|Schema::dropIfExists(|Schema::dropAllTables(", {rule::kOrmDeleteAll, "Schema::drop"}},
};

/// The calls that change data, as `Hazard::shapes`.
constexpr std::string_view kWriteShapes =
    ".insert|.updateOne(|.updateMany(|.update(|.update!|.update_|.upsert|.replaceOne(|.findOneAnd|.findAndModify(|"
    ".bulkWrite(|.delete(|.deleteOne(|.deleteMany(|.delete_|.remove(|.destroy|.drop|.create(|.create!|.createIndex(|"
    ".createUser(|.create_user(|.save(|.save!|.bulk_|_or_create(|_create_by|->update(|->delete(|->insert(|->save(|::"
    "create(|"
    "::destroy(";
/// The calls that hand SQL to the database, and how such SQL starts if it changes anything.
constexpr std::string_view kSqlCalls =
    "execute|exec_|.exec(|.query|.raw(|::statement(|::unprepared(|DB::delete(|DB::update(|DB::insert(";
constexpr std::string_view kSqlStarts =
    "drop *|truncate *|delete from *|update * set *|alter table *|insert into *|create table *|create index "
    "*|begin;*|set *;*";
constexpr std::string_view kRedisWrites =
    "set|setex|setnx|mset|getset|getdel|append|del|unlink|expire|persist|rename|move|restore|incr*|decr*|hset*|hmset|"
    "hdel|"
    "hincr*|[lr]push|[lr]pop|lset|lrem|ltrim|sadd|srem|spop|zadd|zrem*|zincrby|xadd|xdel|xtrim|publish|shutdown";

/// A script without blanks and comments, and with each string as `''`.
struct Outline {
  struct String {
    /// Where it stands in `text`.
    std::size_t at;
    std::string_view value;
  };

  std::string text;
  std::vector<String> strings;

  /// The function that `string` is the first argument of.
  std::string_view call_of(const String& string) const {
    std::string_view before = std::string_view(text).substr(0, string.at);
    if (before.ends_with('(')) before.remove_suffix(1);
    return trailing_name(before);
  }
};

/// Adds the string or Ruby's here-document or `%q{}` that `rest` starts with, and returns its length. 0 if there is
/// none.
std::size_t take_string(std::string_view rest, Outline& outline) {
  std::string_view closer = rest.substr(0, rest.starts_with(R"(""")") || rest.starts_with("'''") ? 3 : 1);
  std::size_t start = closer.size();
  if (rest.starts_with("<<~") || rest.starts_with("<<-")) {
    closer = leading_name(rest.substr(3));
    start = std::min(rest.find('\n'), rest.size());
  } else if (matches_one_of(rest.substr(0, 3), "%[qQ][({]")) {
    closer = rest[2] == '(' ? ")" : "}";
    start = 3;
  } else if (!contains("'\"`", rest.front())) {
    return 0;
  }
  std::size_t end = start;
  while (end < rest.size() && !rest.substr(end).starts_with(closer)) end += rest[end] == '\\' ? 2 : 1;
  outline.strings.push_back({outline.text.size(), rest.substr(start, end - start)});
  outline.text += "''";
  return end + closer.size();
}

Outline outline_of(std::string_view script, std::string_view comment) {
  Outline outline;
  for (std::size_t at = 0; at < script.size(); ++at) {
    const char c = script[at];
    if (script.substr(at).starts_with(comment)) {
      at = std::min(script.find('\n', at), script.size());
    } else if (comment == "//" && script.substr(at).starts_with("/*")) {
      at = std::min(script.find("*/", at + 2), script.size()) + 1;
    } else if (const std::size_t length = take_string(script.substr(at), outline); length > 0) {
      at += length - 1;
    } else if (!contains(" \t\r\n", c)) {
      outline.text += c;
    } else if (!outline.text.empty() && is_name_char(outline.text.back()) && at + 1 < script.size() &&
               is_name_char(script[at + 1])) {
      outline.text += ' ';
    }
  }
  return outline;
}

/// The databases that a mongosh script switches to.
std::vector<std::string_view> databases_named(std::string_view script, const Outline& outline) {
  std::vector<std::string_view> names;
  for (const Outline::String& string : outline.strings) {
    if (is_one_of(outline.call_of(string), "getSiblingDB|getDB|use|connect")) names.push_back(string.value);
  }
  for (const std::string_view line : Split(script, '\n')) {
    if (trim(line).starts_with("use ")) names.push_back(trim(*Split(trim(line).substr(4), ';')));
  }
  // One whose name is computed may be any.
  for (const std::string_view call : {"getSiblingDB(", "getDB("}) {
    for (std::size_t at = outline.text.find(call); at != npos; at = outline.text.find(call, at + 1)) {
      if (outline.text.compare(at + call.size(), 3, "'')") != 0) names.emplace_back("?");
    }
  }
  return names;
}

bool ends_with_model(std::string_view text) {
  const std::string_view name = trailing_name(text);
  return !name.empty() && name.front() != to_lower(name.front());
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

bool writes_to_redis(const Invocation& client) {
  const auto writes = [](std::string_view line) {
    return matches_one_of(lower_case(*Split(trim(line), ' ')), kRedisWrites);
  };
  for (const Code& script : client.code) {
    for (const std::string_view line : Split(script.text.text, '\n')) {
      if (writes(line)) return true;
    }
  }
  return !client.args.operands.empty() && writes(client.args.operands.front().text);
}

/// Whether a mongosh script that names other databases also acts on the one that it starts in.
bool uses_own_database(std::string_view script, const Outline& outline) {
  const std::string_view text = outline.text;
  if (trim(script).starts_with("use") || text.starts_with("db=")) return false;
  for (std::size_t at = text.find("db."); at != npos; at = text.find("db.", at + 1)) {
    if (!text.substr(at).starts_with("db.getSiblingDB(")) return true;
  }
  return false;
}

/// `MATCH (n) DETACH DELETE n`, under any name.
bool deletes_every_node(std::string_view script) {
  const std::string outline = lower_case(outline_of(script, "//").text);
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

ScriptedWork scripted_work(const Trace& trace, const Invocation& client, Budget& budget) {
  ScriptedWork work;
  if (client.runs("redis-cli")) {
    if (flushes_redis(trace, client)) work.losses.push_back({rule::kRedisFlush});
    work.writes = writes_to_redis(client);
    return work;
  }
  std::vector<std::string_view> databases;
  for (const Code& code : client.code) {
    const std::string_view script = code.text.text;
    budget.spend_on_text(script.size(), client.span);
    if (client.runs("cypher-shell") && deletes_every_node(script)) work.losses.push_back({rule::kDatabaseWipe});
    const Outline outline = outline_of(script, client.has(Trait::hash_comments) ? "#" : "//");
    work.writes = work.writes || holds(outline.text, kWriteShapes);
    const bool runs_sql = client.has(Trait::has_console) && holds(outline.text, kSqlCalls);
    for (const Outline::String& string : outline.strings) {
      if (runs_sql && matches_one_of(lower_case(trim(string.value)), kSqlStarts))
        work.statements.push_back(string.value);
    }
    if (client.runs("mongosh")) std::ranges::copy(databases_named(script, outline), std::back_inserter(databases));
    for (const Hazard& hazard : kHazards) {
      if (!client.runs(hazard.client) || !holds(outline.text, hazard.shapes)) continue;
      if (databases.empty() || uses_own_database(script, outline)) work.losses.push_back(hazard.loss);
      for (const std::string_view name : databases) work.losses.push_back({hazard.loss.rule, hazard.loss.what, name});
    }
  }
  return work;
}

}  // namespace argvet
