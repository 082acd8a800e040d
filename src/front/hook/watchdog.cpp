#include "front/hook/watchdog.hpp"

#include <unistd.h>

#include <csignal>

#include "front/common/io.hpp"

namespace argvet {
namespace {

constexpr int kNotAnswered = -1;
constexpr int kSignals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP, SIGALRM};

Watchdog* g_watchdog = nullptr;
volatile std::sig_atomic_t g_status = kNotAnswered;
/// A stack overflow leaves no room for a handler. These pages cost nothing until they are touched.
alignas(16) char g_signal_stack[256 << 10];

/// Form::with for a text that needs no escapes, without the heap, which may be what has failed.
void write_plainly(const Form& form, std::string_view text) {
  char buffer[1024];
  std::size_t size = 0;
  const auto add = [&](std::string_view piece) { size += piece.copy(buffer + size, sizeof buffer - size); };
  for (const char& c : form.json) {
    if (c == '@') {
      for (const std::string_view piece : {std::string_view("\""), text, std::string_view("\"")}) add(piece);
    } else {
      add({&c, 1});
    }
  }
  if (size > 0) add("\n");
  write_all(STDOUT_FILENO, {buffer, size});
  if (form.on_standard_error && write_all(STDERR_FILENO, text)) write_all(STDERR_FILENO, "\n");
}

}  // namespace

Watchdog::Watchdog(Form refusal, std::function<void(std::string_view reason, bool again)> afterwards)
    : refusal_(refusal), afterwards_(std::move(afterwards)) {
  g_watchdog = this;
  stack_t stack{};
  stack.ss_sp = g_signal_stack;
  stack.ss_size = sizeof g_signal_stack;
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_ONSTACK | SA_NODEFER;
  for (const int number : kSignals) sigaction(number, &action, nullptr);
  // A host may hand down blocked signals.
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  alarm(kSeconds);
}

Watchdog::~Watchdog() { g_watchdog = nullptr; }

void Watchdog::send(const Reply& reply) {
  g_status = reply.status;
  write_all(STDOUT_FILENO, reply.out);
  write_all(STDERR_FILENO, reply.err);
}

void Watchdog::on_signal(int number) {
  if (g_status == kNotAnswered && g_watchdog != nullptr) {
    g_watchdog->reason_ = number == SIGALRM ? kLate : kCrashed;
    g_status = g_watchdog->refusal_.status;
    write_plainly(g_watchdog->refusal_, g_watchdog->reason_);
  }
  if (g_watchdog != nullptr && !g_watchdog->reason_.empty() && ++g_watchdog->tries_ <= 2) {
    alarm(1);
    g_watchdog->afterwards_(g_watchdog->reason_, g_watchdog->tries_ == 2);
  }
  _exit(g_status);
}

}  // namespace argvet
