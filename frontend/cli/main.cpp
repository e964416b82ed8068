#include <unistd.h>

#include <atomic>
#include <csignal>
#include <iostream>
#include <saltus/frontend/cli/launch.hpp>
#include <vector>

namespace {

// A signal handler can reach nothing but a global.
std::atomic<bool> interrupted = false;

/// Asks the run to wind up. Should it not have done so after three seconds, as within one endless
/// instant, a further signal ends the program. `timeout` and the like send two at once.
void wind_up(int signal) {
  static std::atomic<time_t> first_asked = 0;
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  if (!interrupted.exchange(true)) {
    first_asked = now.tv_sec;
  } else if (first_asked != 0 && now.tv_sec - first_asked >= 3) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}

}  // namespace

int main(int count, char** words) {
  std::signal(SIGINT, wind_up);
  std::signal(SIGTERM, wind_up);
  std::signal(SIGXFSZ, SIG_IGN);  // A file that outgrows its limit is then a plain write error.
  const saltus::cli::Console console{.out = std::cout,
                                     .err = std::cerr,
                                     .is_terminal = isatty(STDERR_FILENO) == 1,
                                     .is_interrupted = [] { return interrupted.load(); }};
  const std::vector<std::string> arguments(words + 1, words + count);
  return static_cast<int>(saltus::cli::launch(arguments, console));
}
