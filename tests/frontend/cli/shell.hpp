#pragma once

#include <gmock/gmock.h>
#include <sys/wait.h>

#include "support/scratch.hpp"

namespace saltus::test {

/// Runs scripts in a scratch folder, in which `$saltus` is the built program and m.sal a queue.
class Shell : public testing::Test {
 protected:
  Shell() {
    scratch.write("m.sal", R"(
      param load = 0.5, servers = 1
      resource desk(capacity = servers)
      every arrive: exponential(rate = load) { use desk { wait exponential(mean = 1) } }
      check load > 0
      record desk.queue
      report queue = mean(desk.queue)
      run until = 100, replications = 200)");
  }

  /// Gives the exit status.
  int shell(const std::string& script) const {
    scratch.write("script", "saltus='" SALTUS_PROGRAM "'\n" + script + "\n");
    const std::string line = "cd '" + scratch.path("") + "' && sh script >stdout 2>stderr";
    const int status = std::system(line.c_str());
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  std::string complaints() const { return scratch.read("stderr"); }

  void expect_same_files(const std::string& folder, const std::string& other) const {
    ASSERT_EQ(scratch.names(folder), scratch.names(other));
    for (const std::filesystem::path name : scratch.names(folder)) {
      EXPECT_TRUE(scratch.read(folder / name) == scratch.read(other / name)) << name << " differs";
    }
  }

  Scratch scratch;
};

}  // namespace saltus::test
