// Part of each stand-in driver. One that crashes on purpose must die of its signal, and not be reported by a sanitizer.
#include <csignal>
#include <initializer_list>

namespace {

__attribute__((constructor)) void restore_signals() {
  for (const int number : {SIGSEGV, SIGABRT}) std::signal(number, SIG_DFL);
}

}  // namespace
