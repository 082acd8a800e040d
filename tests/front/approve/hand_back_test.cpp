#include "front/approve/hand_back.hpp"

#include <doctest/doctest.h>

#include <random>

#include "base/text.hpp"

namespace argvet {
namespace {

TEST_CASE("the text handed back is one cd and one bash call") {
  CHECK(hand_back("/it's", "echo 'a'") == R"(cd -- '/it'\''s' && /bin/bash --noprofile --norc -p -c 'echo '\''a'\''')");
}

TEST_CASE("an altered shape is refused") {
  const std::string bash = "/bin/bash --noprofile --norc -p -c ";
  const std::string whole = "cd -- '/w' && " + bash + "'ls'";
  REQUIRE(has_hand_back_shape(whole, "/w", "ls"));
  for (const std::string& text : {
           whole + "; id",
           whole + " && id",
           whole + " | cat",
           whole + " &",
           whole + ";",
           whole + "\n",
           whole + " #",
           whole + " extra",
           whole + " > out",
           whole + "x",
           whole + "'",
           whole + "$(id)",
           "id; " + whole,
           "! " + whole,
           "{ " + whole + "; }",
           "(" + whole + ")",
           "time " + whole,
           "CDPATH=/ " + whole,
           bash + "'ls'",
           "cd -- '/w'; " + bash + "'ls'",
           "cd -- '/w' || " + bash + "'ls'",
           "cd '/w' && " + bash + "'ls'",
           "cd -- /w && " + bash + "'ls'",
           "cd -- '/other' && " + bash + "'ls'",
           "cd -- '/w' && exec " + bash + "'ls'",
           "cd -- '/w' && ! " + bash + "'ls'",
           "cd -- '/w' && time " + bash + "'ls'",
           "cd -- '/w' && A=1 " + bash + "'ls'",
           "cd -- '/w' && { " + bash + "'ls'; }",
           "cd -- '/w' 2>/dev/null && " + bash + "'ls'",
           "cd -- '/w' && " + bash + "\"ls\"",
           "cd -- '/w' && " + bash + "'id'",
           std::string("cd -- '/w' && /bin/bash --noprofile --norc -c 'ls'"),
           std::string("cd -- '/w' && bash --noprofile --norc -p -c 'ls'"),
           std::string(),
       }) {
    CAPTURE(text);
    CHECK_FALSE(has_hand_back_shape(text, "/w", "ls"));
  }
}

TEST_CASE("nothing inside the quoted words changes the shape") {
  constexpr std::string_view kPieces[] = {"'", "\"", "\\", "\n", "}", "{ ", ")", "$(", "`", "#", "<<E", ";", "é", " "};
  std::mt19937 random(3);
  const auto noise = [&](std::string text) {
    for (auto count = random() % 12; count > 0; --count) text += kPieces[random() % std::size(kPieces)];
    return text;
  };
  for (int round = 0; round < 2000; ++round) {
    const std::string directory = noise("/");
    const std::string command = noise("");
    CAPTURE(command);
    REQUIRE(has_hand_back_shape(hand_back(directory, command), directory, command));
  }
}

}  // namespace
}  // namespace argvet
