#pragma once

// What a table cannot say. A spec names one of these as its "describer", without `describe_`.
namespace argvet {

struct Call;

// apple.cpp
void describe_osascript(Call& call);

// clouds.cpp
void describe_gcloud(Call& call);
void describe_bucket_copy(Call& call);

// containers.cpp
void describe_engine(Call& call);
void describe_kubectl(Call& call);
void describe_distribution(Call& call);
void describe_sail(Call& call);
void describe_development_box(Call& call);

// databases.cpp
void describe_clickhouse(Call& call);
void describe_embedded_database(Call& call);
void describe_sqlite_utils(Call& call);
void describe_mongosh(Call& call);
void describe_client_command(Call& call);

// files.cpp
void describe_cp(Call& call);
void describe_mv(Call& call);
void describe_ln(Call& call);
void describe_install(Call& call);
void describe_dd(Call& call);
void describe_tee(Call& call);

// filters.cpp
void describe_cat(Call& call);
void describe_line_picker(Call& call);
void describe_grep(Call& call);
void describe_sed(Call& call);
void describe_awk(Call& call);

// git.cpp
void describe_git(Call& call);
void describe_dashed_git(Call& call);

// hosting.cpp
void describe_heroku(Call& call);
void describe_railway(Call& call);
void describe_fly(Call& call);

// interpreters.cpp
void describe_python(Call& call);
void describe_node(Call& call);
void describe_deno(Call& call);
void describe_perl(Call& call);
void describe_ruby(Call& call);
void describe_php(Call& call);
void describe_other_interpreter(Call& call);

// iterators.cpp
void describe_xargs(Call& call);
void describe_parallel(Call& call);

// launchers.cpp
void describe_sudo(Call& call);
void describe_env(Call& call);
void describe_command(Call& call);
void describe_flock(Call& call);
void describe_cmake(Call& call);
void describe_nix(Call& call);
void describe_ssh(Call& call);

// printers.cpp
void describe_echo(Call& call);
void describe_printf(Call& call);
void describe_mktemp(Call& call);
void describe_some_text(Call& call);
void describe_dirname(Call& call);
void describe_basename(Call& call);
void describe_base64(Call& call);
void describe_seq(Call& call);
void describe_no_output(Call& call);

// runners.cpp
void describe_run_all(Call& call);
void describe_concurrently(Call& call);
void describe_npx(Call& call);
void describe_npm(Call& call);
void describe_lenient_manager(Call& call);
void describe_bun(Call& call);
void describe_uv(Call& call);
void describe_with_variables(Call& call);

// searches.cpp
void describe_find(Call& call);
void describe_fd(Call& call);

// shells.cpp
void describe_shell(Call& call);
void describe_eval(Call& call);
void describe_source(Call& call);

// task_runners.cpp
void describe_make(Call& call);
void describe_just(Call& call);
void describe_task(Call& call);
void describe_mise(Call& call);
void describe_turbo(Call& call);
void describe_lerna_run(Call& call);

// http_clients.cpp
void describe_curl(Call& call);
void describe_wget(Call& call);
void describe_httpie(Call& call);
void describe_forge_api(Call& call);

// terminals.cpp
void describe_tmux(Call& call);
void describe_tmux_query(Call& call);
void describe_tmux_keys(Call& call);
void describe_screen_command(Call& call);

// transfers.cpp
void describe_remote_copy(Call& call);
void describe_tar(Call& call);

// windows.cpp
void describe_cmd(Call& call);
void describe_powershell(Call& call);

// writers.cpp
void describe_editor(Call& call);
void describe_apply_patch(Call& call);
void describe_link(Call& call);

}  // namespace argvet
