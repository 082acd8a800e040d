#include "saves/store/store.hpp"

#include <doctest/doctest.h>

#include <filesystem>
#include <random>

#include "saves/store/packing.hpp"
#include "saves/store/sweep.hpp"

namespace argvet::saves {
namespace {

std::string noise(std::size_t size, unsigned seed) {
  std::mt19937 random(seed);
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

struct ScratchStore {
  void with(const std::function<void(Store&)>& work) const {
    Store::open(environment, Store::Writing::required, Deadline::max(), work);
  }

  /// Returns the digest of what the change took away.
  static std::string add_change(Store& store, Time time, Harm harm, State::Worth worth, unsigned seed) {
    Step step{.time = time};
    store.index().put(step);
    Change change{.before = {.type = State::Type::file,
                             .size = 400'000,
                             .content = store.contents().keep(noise(400'000, seed)),
                             .worth = worth},
                  .harm = harm};
    store.index().put(change, step);
    return change.before.content;
  }

  Scratch scratch{std::filesystem::temp_directory_path()};
  const Environment environment{.state_home = scratch.new_path()};
};

TEST_CASE("a record comes back as it was packed, and older data leaves later fields as they are") {
  const State state{.type = State::Type::link,
                    .size = -1,
                    .text = std::string("a\0b", 3),
                    .stamp = UINT64_MAX,
                    .authors = {{"one", "x"}, {}}};
  CHECK(unpacked<State>(packed(state)) == state);
  CHECK(unpacked<State>(packed(state).substr(0, 1)) == State{.type = State::Type::link});
  CHECK_THROWS_AS(unpacked<Author>("\x09short"), DamagedIndex);
}

TEST_CASE_FIXTURE(ScratchStore, "versions of a large file share their chunks, wherever bytes are put in") {
  with([](Store& store) {
    std::string bytes = noise(4 << 20, 1);
    store.contents().keep(bytes);
    CHECK(store.contents().take_added_bytes() >= 4 << 20);
    bytes.insert(1000, "inserted");
    CHECK(store.contents().read(store.contents().keep(bytes)) == bytes);
    CHECK(store.contents().take_added_bytes() < 1 << 20);
  });
}

TEST_CASE_FIXTURE(ScratchStore, "a full store drops build output first and lost work last") {
  with([](Store& store) {
    const Time now = time_now();
    const std::string copies[] = {add_change(store, now, Harm::edit, State::Worth::generated, 1),
                                  add_change(store, now - 1, Harm::edit, State::Worth::work, 2),
                                  add_change(store, now - 2, Harm::tidying, State::Worth::work, 3),
                                  add_change(store, now - 3, Harm::loss, State::Worth::work, 4)};
    const auto kept_within = [&](std::size_t total_bytes) {
      std::string kept = sweep_if_due(store, {.total_bytes = total_bytes}, now, Deadline::max()) ? "told " : "";
      for (const std::string& copy : copies) kept += store.contents().has(copy) ? 'x' : '-';
      return kept;
    };
    CHECK(kept_within(2'000'000) == "xxxx");
    CHECK(kept_within(1'500'000) == "--xx");
    CHECK(kept_within(600'000) == "---x");
    CHECK(kept_within(300'000) == "told ----");
  });
}

TEST_CASE_FIXTURE(ScratchStore, "old saves expire, also from the journal") {
  const Time now = time_now();
  with([&](Store& store) {
    const std::string old = add_change(store, now - 15 * kDay, Harm::loss, State::Worth::work, 1);
    const std::string recent = add_change(store, now - 13 * kDay, Harm::loss, State::Worth::work, 2);
    CHECK_FALSE(sweep_if_due(store, {}, now, Deadline::max()));
    CHECK((!store.contents().has(old) && store.contents().has(recent)));
  });
  Tables::discard_index(store_folder(environment));
  with([](Store& store) {
    CHECK((!store.index().step(1) && store.index().step(2) && store.index().changes_from(0).size() == 1));
  });
}

}  // namespace
}  // namespace argvet::saves
