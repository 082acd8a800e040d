#include "saves/store/index.hpp"

#include "base/text.hpp"
#include "saves/store/packing.hpp"

namespace argvet::saves {
namespace {

template <class Value>
Cell number_cell(Value value) {
  return static_cast<std::int64_t>(value);
}

/// 0 if nothing would tell it from another.
Cell content_cell(const State& state) {
  if (state.type == State::Type::object) return number_cell(state.object.empty() ? 0 : mixed(0, state.object));
  return number_cell(state.content.empty() || state.size == 0 ? 0 : mixed(0, state.content));
}

/// A tree, a name, and the bounds of the names below it. "0" is the byte after "/".
Row range_of(Id tree, std::string_view name) {
  return {tree, std::string(name), concat({name, "/"}), concat({name, "0"})};
}

void number(Id& id, Id& last) {
  if (id == 0) id = last + 1;
  last = std::max(last, id);
}

}  // namespace

template <class Record>
void Index::each(const std::string& sql, const Row& values, const Visitor<Record>& visit) {
  for (Database::Rows rows = tables_.database().query("SELECT record FROM " + sql, values); rows.next();) {
    auto record = unpacked<Record>(rows.text(0));
    if (!visit(record)) return;
  }
}

template <class Record>
std::vector<Record> Index::all(const std::string& sql, const Row& values) {
  std::vector<Record> records;
  each<Record>(sql, values, [&](Record& record) {
    records.push_back(std::move(record));
    return true;
  });
  return records;
}

template <class Record>
std::optional<Record> Index::first(const std::string& sql, const Row& values) {
  std::vector<Record> records = all<Record>(sql + " LIMIT 1", values);
  return records.empty() ? std::nullopt : std::optional(std::move(records.front()));
}

Index::Index(const std::string& folder, bool writes)
    : tables_(folder, writes), stored_totals_(first<Totals>("totals").value_or(Totals())), totals_(stored_totals_) {
  if (!tables_.has_lost_records()) return;
  totals_.damaged = time_now();
  Database& database = tables_.database();
  totals_.last_tree = std::max(totals_.last_tree, database.run("SELECT max(id) FROM trees"));
  totals_.last_step = std::max(totals_.last_step, database.run("SELECT max(id) FROM steps"));
  totals_.last_change = std::max(totals_.last_change, database.run("SELECT max(id) FROM changes"));
  totals_.last_turn = std::max(totals_.last_turn, database.run("SELECT max(id) FROM turns"));
}

void Index::commit() {
  if (totals_ != stored_totals_) tables_.put(Table::totals, {1, packed(totals_)});
  stored_totals_ = totals_;
  tables_.commit();
}

void Index::compact() {
  commit();
  tables_.compact();
}

void Index::verify() {
  Database::Rows check = tables_.database().query("PRAGMA integrity_check(1)");
  if (!check.next() || check.text(0) != "ok") throw DamagedIndex("the index is damaged");
}

std::vector<Tree> Index::trees() { return all<Tree>("trees"); }

void Index::put(Tree& tree) {
  number(tree.id, totals_.last_tree);
  tables_.put(Table::trees, {tree.id, packed(tree)});
}

void Index::erase(const Tree& tree) {
  for (const auto& [key, state] : entries(tree.id)) erase(key);
  tables_.erase(Table::trees, {tree.id});
}

Entries Index::entries(Id tree, std::string_view root) {
  Entries found;
  const auto add = [&](std::string_view condition, const Row& values) {
    const std::string sql = concat({"SELECT kind, name, record FROM entries WHERE tree = ?1", condition});
    for (Database::Rows row = tables_.database().query(sql, values); row.next();)
      found.emplace_hint(found.end(), Key{tree, static_cast<Key::Kind>(row.number(0)), row.text(1)},
                         unpacked<State>(row.text(2)));
  };
  if (root.empty()) {
    add("", {tree});
    return found;
  }
  add(" AND kind = 0 AND name >= ?3 AND name < ?4", range_of(tree, root));
  for (; !root.empty(); root = root.substr(0, contains(root, '/') ? root.rfind('/') : 0))
    add(" AND kind = 0 AND name = ?2", {tree, std::string(root)});
  add(" AND kind = ?2", {tree, number_cell(Key::Kind::head)});
  return found;
}

void Index::put(const Key& key, const State& state) {
  tables_.put(Table::entries, {key.tree, number_cell(key.kind), key.name, packed(state)});
}

void Index::erase(const Key& key) { tables_.erase(Table::entries, {key.tree, number_cell(key.kind), key.name}); }

std::optional<Step> Index::step(Id id) { return first<Step>("steps WHERE id = ?", {id}); }

std::vector<Step> Index::open_steps() { return all<Step>("steps INDEXED BY open_steps WHERE is_open ORDER BY id"); }

std::vector<Step> Index::steps_of(const Turn& turn) { return all<Step>("steps WHERE turn = ? ORDER BY id", {turn.id}); }

std::optional<Step> Index::step_of_call(const std::string& conversation, const std::string& call) {
  for (const Turn& turn : all<Turn>("turns WHERE conversation = ? ORDER BY id DESC LIMIT 2", {conversation})) {
    if (auto found = first<Step>("steps WHERE turn = ? AND call = ? ORDER BY id DESC", {turn.id, call})) return found;
  }
  return std::nullopt;
}

void Index::each_step(const Visitor<Step>& visit) { each("steps ORDER BY id DESC", {}, visit); }

void Index::put(Step& step) {
  number(step.id, totals_.last_step);
  if (step.first_change == 0) step.first_change = totals_.last_change + 1;
  tables_.put(Table::steps,
              {step.id, step.turn, number_cell(step.phase < Step::Phase::closed), step.call, packed(step)});
}

void Index::erase(const Step& step) {
  for (const Change& change : changes_of(step.id)) tables_.erase(Table::changes, {change.id});
  tables_.erase(Table::steps, {step.id});
}

std::vector<Change> Index::changes_of(Id step) { return all<Change>("changes WHERE step = ? ORDER BY id", {step}); }

std::vector<Change> Index::changes_from(Id first) { return all<Change>("changes WHERE id >= ? ORDER BY id", {first}); }

std::vector<Change> Index::changes_undone_by(Id step) {
  return all<Change>("changes WHERE undone_by = ? AND undone_by != 0 ORDER BY id", {step});
}

void Index::each_change_within(Id tree, std::string_view name, const Visitor<Change>& visit) {
  if (name.empty()) return each("changes WHERE tree = ? ORDER BY id DESC", {tree}, visit);
  each("changes WHERE tree = ?1 AND name >= ?2 AND name < ?4 AND (name = ?2 OR name >= ?3) ORDER BY id DESC",
       range_of(tree, name), visit);
}

void Index::each_open_loss(const Visitor<Change>& visit) {
  each("changes INDEXED BY open_losses WHERE is_open_loss ORDER BY id DESC", {}, visit);
}

std::optional<Change> Index::latest_change_of(const Key& key) {
  return first<Change>("changes WHERE tree = ? AND name = ? ORDER BY id DESC", {key.tree, key.name});
}

std::optional<Change> Index::latest_change_from(const State& state) {
  return first<Change>("changes WHERE old_content = ? AND old_content != 0 ORDER BY id DESC", {content_cell(state)});
}

void Index::put(Change& change, const Step& step) {
  number(change.id, totals_.last_change);
  change.step = step.id;
  const bool is_open_loss = change.is_open_loss() && step.kind == Step::Kind::call;
  tables_.put(Table::changes, {change.id, change.step, change.key.tree, change.key.name, number_cell(is_open_loss),
                               change.undone_by, content_cell(change.before), packed(change)});
}

std::optional<Turn> Index::turn(Id id) { return first<Turn>("turns WHERE id = ?", {id}); }

void Index::each_turn(const Visitor<Turn>& visit) { each("turns ORDER BY id DESC", {}, visit); }

void Index::each_turn_of(const std::string& conversation, const Visitor<Turn>& visit) {
  each("turns WHERE conversation = ? ORDER BY id DESC", {conversation}, visit);
}

void Index::put(Turn& turn) {
  number(turn.id, totals_.last_turn);
  tables_.put(Table::turns, {turn.id, turn.conversation, packed(turn)});
}

void Index::erase(const Turn& turn) { tables_.erase(Table::turns, {turn.id}); }

}  // namespace argvet::saves
