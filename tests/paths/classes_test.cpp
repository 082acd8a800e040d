#include "paths/classes.hpp"

#include <doctest/doctest.h>

#include "base/text.hpp"
#include "paths/ignore.hpp"

namespace argvet {
namespace {

TEST_CASE("whatever is a secret is precious, and a sample is neither") {
  for (const std::string_view path :
       Split("/p/.env|/p/.env.local|/p/.env-prod|/p/.env_ci|/p/.ENV|/p/id_rsa_work|/h/.kube/config|/h/.netrc", '|')) {
    CAPTURE(path);
    CHECK(secrecy_of(path) == Secrecy::likely);
    CHECK(is_precious(path));
  }
  for (const std::string_view path : Split("/p/tls.pem|/p/.envrc|/p/a.keystore|/p/app.sqlite3", '|')) {
    CAPTURE(path);
    CHECK(secrecy_of(path) != Secrecy::likely);
    CHECK(is_precious(path));
  }
  for (const std::string_view path : Split("/p/.env.example|/p/id_rsa.pub|/p/sample.db|/p/Thumbs.db|/p/config", '|')) {
    CAPTURE(path);
    CHECK_FALSE(is_precious(path));
  }
}

TEST_CASE("other tools' state is no cache, and system folders are no projects") {
  CHECK(is_tool_state("a/.jj/repo"));
  CHECK_FALSE(is_output_name(".hg"));
  CHECK(is_shared_folder("/private/etc/nginx", "/home/dev"));
  CHECK(is_shared_folder("/home/dev/Downloads", "/home/dev"));
  CHECK_FALSE(is_shared_folder("/srv/app", "/home/dev"));
}

TEST_CASE("ignore patterns are read as git reads them") {
  IgnorePatterns patterns;
  for (const std::string_view line : Split("*.o\r|!keep.o|/top|cache/|doc/**/*.pdf|gen/**|#x", '|')) patterns.add(line);
  for (const std::string_view path : Split("a/.b.o|top|top/x|a/cache/x|doc/x.pdf|doc/a/b/x.pdf|gen/a/b", '|'))
    CHECK_MESSAGE(patterns.cover(path, false), path);
  for (const std::string_view path : Split("a/keep.o|a/top|cache|a/doc/x.pdf|gen|#x", '|'))
    CHECK_MESSAGE(!patterns.cover(path, false), path);
}

}  // namespace
}  // namespace argvet
