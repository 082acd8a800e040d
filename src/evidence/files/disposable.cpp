#include "evidence/files/disposable.hpp"

#include "base/text.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"

namespace argvet::evidence {
namespace {

constexpr std::string_view kCaches =
    "node_modules|__pycache__|.pytest_cache|.mypy_cache|.ruff_cache|.hypothesis|.tox|.nox|.eggs|*.egg-info|*.pyc|*.pyo|"
    ".ipynb_checkpoints|.next|.nuxt|.svelte-kit|.astro|.turbo|.parcel-cache|.vite|.docusaurus|.eslintcache|"
    "*.tsbuildinfo|.nyc_output|.sass-cache|bower_components|.dart_tool|.stack-work|dist-newstyle|zig-cache|.zig-cache|"
    "CMakeFiles|CMakeCache.txt|DerivedData|.DS_Store|.cache|.ccache";

constexpr std::string_view kLitter =
    ".venv|.coverage|htmlcov|Thumbs.db|*.o|*.class|*.gcda|*.gcno|*.log|*.tmp|*.swp|*.orig|*.rej|*~";

constexpr std::string_view kBuildOutput =
    "build|build-*|build_*|_build|.build|cmake-build-*|dist|out|.output|target|obj|coverage|test-results|"
    "playwright-report|storybook-static|_site|venv|.gradle|.terraform|.angular|.expo|Pods|zig-out|*.obj";

constexpr std::string_view kIgnoredFolders =
    "*[Bb]uild*|*[Cc]ache*|*[Gg]enerated*|dist[-_]*|*[-_]dist|out[-_]*|*-out|bin|lib|lib64|esm|cjs|es|gen|pkg|types|"
    "[Dd]ebug|[Rr]elease|vendor|deps|_deps|.yarn|.pnpm-store|.bundle|*venv*|env|site-packages|coverage*|.coverage.*|"
    "public|site|staticfiles|tmp|.tmp|temp|.temp|log|logs|bazel-*|.vercel|.wrangler|.serverless|.direnv|.nx|.cxx|.deps|"
    ".libs|*.dSYM|*.app";

constexpr std::string_view kIgnoredFiles =
    "*.log.*|*.pid|*.lock|*-lock.*|*.out|*.a|*.d|*.so|*.so.*|*.dylib|*.dll|*.exe|*.lib|*.pdb|*.jar|*.war|*.whl|*.wasm|"
    "*.map|*.js|*.mjs|*.css|*.d.ts|*.pb.*|*_pb2*.py|*.gen.*|*.mo|*.aux|*.toc|*.bbl|*.blg|*.fls|*.fdb_latexmk|"
    "*.synctex.gz|*.prof|compile_commands.json";

/// Package managers' caches, from the home directory.
constexpr std::string_view kHomeCaches =
    "Library/Caches|.npm|.pnpm-store|.local/share/pnpm/store|Library/pnpm/store|.yarn/cache|.yarn/berry/cache|"
    ".bun/install/cache|.gradle/caches|.gradle/wrapper/dists|.m2/repository|.ivy2/cache|.cargo/registry|.cargo/git|"
    "go/pkg/mod|.nuget/packages|.composer/cache|.pub-cache|.conda/pkgs|.cocoapods/repos|.node-gyp|.bundle/cache";

constexpr std::string_view kPrecious =
    ".env|.env.*|*.env|.envrc|.dev.vars|*.pem|*.key|*.p12|*.pfx|*.jks|*.keystore|id_rsa|id_dsa|id_ecdsa|id_ed25519|"
    "credentials|credentials.json|*.db|*.db3|*.sqlite|*.sqlite3|*.duckdb|*.mdb|*.rdb|*.kdbx|*.tfstate";
constexpr std::string_view kSamples = "*example*|*sample*|*template*|*.dist|Thumbs.db";

bool has_component(std::string_view path, std::string_view names) {
  for (const std::string_view component : Split(path, '/')) {
    if (matches_one_of(component, names)) return true;
  }
  return false;
}

}  // namespace

bool is_cache(std::string_view path) { return has_component(path, kCaches); }

bool is_cache_elsewhere(std::string_view path, const Environment& environment) {
  if (is_within(path, "/var/lib/apt/lists") || is_below(path, "/var/cache")) return true;
  for (const std::string_view cache : Split(kHomeCaches, '|')) {
    const std::string folder = normal_path(environment.home, cache);
    if (is_within(path, folder) && !is_within(environment.cwd, folder)) return true;
  }
  std::string_view shared = path;
  while (shared.size() > 1 && !is_within(environment.home, shared) && !is_within(environment.cwd, shared)) {
    shared = parent_of(shared);
  }
  return is_cache(path.substr(shared.size()));
}

bool is_precious(std::string_view path) {
  return matches_one_of(base_name(path), kPrecious) && !matches_one_of(base_name(path), kSamples);
}

bool is_litter(std::string_view name) { return is_cache(name) || matches_one_of(name, kLitter); }

bool is_build_output(std::string_view path) {
  return is_cache(path) || has_component(path, kBuildOutput) || has_component(path, kLitter);
}

bool is_output_name(std::string_view name) {
  return is_build_output(name) || matches_one_of(name, kIgnoredFolders) || matches_one_of(name, kIgnoredFiles);
}

}  // namespace argvet::evidence
