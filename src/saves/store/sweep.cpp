#include "saves/store/sweep.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <unordered_map>

namespace argvet::saves {
namespace {

constexpr Time kBetweenSweeps = kDay / 4;
/// How long the command after a save may still be running.
constexpr Time kCommandTime = 900 * kSecond;

/// Why a copy is kept, from the weakest reason to the strongest.
enum class Worth { superseded, still_on_disk, only_copy, in_use };

struct Claim {
  Worth worth = Worth::superseded;
  /// When a save last held it.
  Time seen = 0;
};

struct StoredCopy {
  std::string path;
  std::int64_t bytes = 0;
  Claim claim;
};

std::vector<std::string> paths_in(const std::string& folder) {
  std::vector<std::string> paths = names_in(folder).value_or(std::vector<std::string>());
  for (std::string& path : paths) path = join(folder, path);
  return paths;
}

std::int64_t index_bytes(Database& database) {
  return database.run("PRAGMA page_count") * database.run("PRAGMA page_size");
}

void forget_saves_before(Database& database, Time oldest) {
  database.run("DELETE FROM saves WHERE time < ?", oldest);
  database.run("DELETE FROM baselines WHERE time < ?", oldest);
  database.run_script(R"(
    DELETE FROM parts WHERE save NOT IN (SELECT id FROM saves);
    DELETE FROM entries WHERE
      NOT EXISTS (SELECT 1 FROM parts WHERE area = entries.area AND version BETWEEN first AND last) AND
      NOT EXISTS (SELECT 1 FROM baselines WHERE area = entries.area AND version BETWEEN first AND last);
    UPDATE areas SET fingerprint = 0 WHERE id NOT IN (SELECT area FROM parts);
  )");
  database.run(
      "DELETE FROM areas WHERE saved < ? AND id NOT IN (SELECT area FROM parts UNION SELECT area FROM baselines)",
      oldest);
}

/// By digest. A baseline needs only the digests, so it claims no copy.
std::unordered_map<std::string, Claim> claims_in(Database& database, std::int64_t keep, Time now) {
  Database::Rows row = database.query(
      "SELECT content, gone, ended, saved, top, name, stamp, "
      "  EXISTS (SELECT 1 FROM parts WHERE save = ? AND area = id AND version BETWEEN first AND last) "
      "FROM entries JOIN areas ON id = area WHERE length(content) > 0 AND "
      "  EXISTS (SELECT 1 FROM parts WHERE area = id AND version BETWEEN first AND last)",
      keep);
  std::unordered_map<std::string, Claim> claims;
  while (row.next()) {
    Claim claim{row.number(1) != 0 ? Worth::only_copy : Worth::superseded, row.number(2)};
    if (row.number(7) != 0) {
      claim.worth = Worth::in_use;
    } else if (claim.seen == 0) {
      claim.seen = row.number(3);
      const auto status = claim.seen < now - kCommandTime ? status_of(join(row.text(4), row.text(5))) : std::nullopt;
      const bool is_there = status && stamp_of(*status) == static_cast<std::uint64_t>(row.number(6));
      claim.worth = is_there ? Worth::still_on_disk : Worth::only_copy;
    }
    Claim& strongest = claims[row.text(0)];
    strongest = {std::max(strongest.worth, claim.worth), std::max(strongest.seen, claim.seen)};
  }
  return claims;
}

/// Removes the copies that nothing claims, and returns the others.
std::vector<StoredCopy> claimed_copies(const Contents& contents, const std::unordered_map<std::string, Claim>& claims) {
  std::vector<StoredCopy> copies;
  for (const std::string& folder : paths_in(contents.copies_folder())) {
    for (std::string& path : paths_in(folder)) {
      const auto claim = claims.find(std::string(relative_to(folder, path)));
      if (claim == claims.end()) {
        unlink(path.c_str());
      } else if (const auto status = status_of(path)) {
        copies.push_back({std::move(path), disk_bytes(status->st_size), claim->second});
      }
    }
  }
  return copies;
}

/// Removes copies until `wanted` bytes are free, and returns how many are. Among those of equal worth the large
/// and old go first, so that a big file that keeps changing cannot crowd out small ones.
std::int64_t evict(std::vector<StoredCopy> copies, std::int64_t wanted, Time now) {
  const auto order = [&](const StoredCopy& copy) {
    const double days = std::max(0.0, static_cast<double>(now - copy.claim.seen) / kDay);
    return std::pair(copy.claim.worth, -static_cast<double>(copy.bytes) * (1 + days));
  };
  std::sort(copies.begin(), copies.end(), [&](const auto& a, const auto& b) { return order(a) < order(b); });
  std::int64_t freed = 0;
  for (const StoredCopy& copy : copies) {
    if (freed >= wanted || copy.claim.worth == Worth::in_use) break;
    if (unlink(copy.path.c_str()) == 0) freed += copy.bytes;
  }
  return freed;
}

void sweep(Store& store, const SaveLimits& limits, std::int64_t keep, Time now) {
  Database& database = store.index().database();
  const auto total = static_cast<std::int64_t>(limits.total_bytes);
  Time oldest = now - static_cast<Time>(limits.days) * kDay;
  if (index_bytes(database) > std::max<std::int64_t>(total / 4, 1 << 20)) {
    const Time median =
        database.run("SELECT time FROM saves ORDER BY time LIMIT 1 OFFSET (SELECT count(*) / 2 FROM saves)");
    oldest = std::max(oldest, median);
  }
  Database::Transaction forgetting(database);
  forget_saves_before(database, oldest);
  forgetting.commit();

  // Some room is made beyond the need, or each following save would have to sweep again.
  const std::int64_t room = total - total / 8 - index_bytes(database);
  const std::vector<StoredCopy> copies = claimed_copies(store.contents(), claims_in(database, keep, now));
  std::int64_t bytes = 0;
  for (const StoredCopy& copy : copies) bytes += copy.bytes;
  if (bytes > room) {
    database.run("UPDATE areas SET fingerprint = 0");
    bytes -= evict(copies, bytes - room, now);
  }
  database.run("UPDATE store SET bytes = ?, swept = ?", bytes, now);
  std::error_code ignored;
  for (const std::string& path : paths_in(store.contents().drafts_folder())) std::filesystem::remove_all(path, ignored);
}

}  // namespace

void sweep_if_due(Store& store, const SaveLimits& limits, std::int64_t keep, Time now, Deadline patience) {
  Database& database = store.index().database();
  const bool is_full =
      database.run("SELECT bytes FROM store") + index_bytes(database) > static_cast<std::int64_t>(limits.total_bytes);
  const Time swept = database.run("SELECT swept FROM store");
  const bool is_stale = swept < now - kBetweenSweeps || swept > now + kBetweenSweeps;
  const auto has_drafts = [&] { return !paths_in(store.contents().drafts_folder()).empty(); };
  if (!is_full && !is_stale && !has_drafts()) return;
  store.alone(is_full ? patience : Deadline(), [&] { sweep(store, limits, keep, now); });
}

}  // namespace argvet::saves
