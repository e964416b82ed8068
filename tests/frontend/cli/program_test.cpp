// The built program, for what only a process of its own can show: signals and limits.

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "support/scratch.hpp"

namespace saltus {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class BuiltProgram : public testing::Test {
 protected:
  /// Starts `saltus run` on the model, after the shell commands in `setup`.
  void start(const std::string& model, const std::string& setup = ":") {
    scratch.write("m.sal", model);
    const std::string script =
        "cd \"$1\" && " + setup + " && exec \"$0\" run m.sal --out out >stdout 2>stderr";
    const std::string folder = scratch.path("");
    child = fork();
    ASSERT_GE(child, 0);
    if (child > 0) return;
    execl("/bin/sh", "sh", "-c", script.c_str(), SALTUS_PROGRAM, folder.c_str(), nullptr);
    _exit(127);
  }

  /// The handler is in place by the time that files are opened.
  void interrupt() const {
    for (int i = 0; i < 5000 && !std::filesystem::exists(scratch.path("out")); ++i) {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    kill(child, SIGINT);
  }

  int exit_status() const {
    int status = 0;
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  test::Scratch scratch;
  pid_t child = 0;
};

TEST_F(BuiltProgram, KeepsWhatWasComputedOnCtrlC) {
  start("every tick: 1 { }");
  interrupt();
  ASSERT_EQ(exit_status(), 130) << scratch.read("stderr");
  const std::vector<std::string> events = scratch.lines("out/events.csv");
  const std::string count = std::to_string(events.size() - 1);
  EXPECT_EQ(events.back(), count + ",tick");
  EXPECT_THAT(scratch.read("out/summary.json"), HasSubstr("\"status\": \"interrupted\""));
  EXPECT_THAT(scratch.read("out/summary.json"), HasSubstr("\"tick\": " + count + "\n"));
}

TEST_F(BuiltProgram, HearsCtrlCWhereNoEventComes) {
  start("state x = 1, v = 0\nx' = v\nv' = -sin(x)\nrun until = 1e12");
  interrupt();
  EXPECT_EQ(exit_status(), 130);
  EXPECT_THAT(scratch.read("stdout"), HasSubstr("interrupted at t = "));
}

TEST_F(BuiltProgram, StopsWhenAFileCannotGrowAndKeepsTheEarlierResults) {
  start("at once: 1 { }");
  ASSERT_EQ(exit_status(), 0);
  start("every tick: 1 { }", "ulimit -f 64");
  EXPECT_EQ(exit_status(), 3);
  EXPECT_THAT(scratch.read("stderr"), HasSubstr("cannot write 'out/events.csv': File too large"));
  EXPECT_THAT(scratch.read("stdout"), HasSubstr("tick"));
  EXPECT_THAT(scratch.names("out"),
              ElementsAre("events.csv", "report.html", "series.csv", "summary.json"));
  EXPECT_EQ(scratch.read("out/events.csv"), "time,event\n1,once\n");
}

}  // namespace
}  // namespace saltus
