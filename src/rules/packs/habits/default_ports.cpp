#include "rules/packs/habits/default_ports.hpp"

#include <algorithm>

#include "base/glob.hpp"

namespace argvet {
namespace {

struct Server {
  std::string_view names;
  /// One of these must be among its words, unless there are none.
  std::string_view subcommands;
  std::string_view port;
};

constexpr Server kServers[] = {
    {"http.server|uvicorn|gunicorn|hypercorn|daphne", "", "8000"},
    {"manage.py|django-admin|artisan|mkdocs|fastapi", "runserver|serve|dev|run", "8000"},
    {"flask", "run", "5000"},
    {"streamlit", "run", "8501"},
    {"jupyter", "lab|notebook|server", "8888"},
    {"next|nuxt|rails|docusaurus", "dev|start|server|s", "3000"},
    {"serve", "", "3000"},
    {"http-server|live-server", "", "8080"},
    {"vite", "preview", "4173"},
    {"vite", "", "5173"},
    {"astro", "dev|preview", "4321"},
    {"ng", "serve", "4200"},
    {"wrangler", "dev", "8787"},
    {"jekyll", "serve|s", "4000"},
    {"hugo", "server|serve", "1313"},
    {"ollama", "serve", "11434"},
    {"vllm", "serve", "8000"},
    {"redis-server", "", "6379"},
    {"mongod", "", "27017"},
    {"postgres|pg_ctl", "", "5432"},
};

bool names_port(const Word& word) {
  return matches_one_of(word.text, "[0-9][0-9][0-9][0-9]*|*[:=][0-9][0-9][0-9][0-9]*|--port*");
}

}  // namespace

std::string_view default_port_of(const Invocation& invocation) {
  for (const Server& server : kServers) {
    if (!invocation.runs(server.names) || std::ranges::any_of(invocation.argv, names_port)) continue;
    const auto chooses = [&](const Word& word) { return word.is(server.subcommands); };
    if (server.subcommands.empty() || std::ranges::any_of(invocation.argv, chooses)) return server.port;
  }
  return {};
}

}  // namespace argvet
