// Sweeps by the built program, for what only a process of its own can show.

#include "shell.hpp"

namespace saltus {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using SweepProgram = test::Shell;

TEST_F(SweepProgram, EndsInTheSameBytesAfterAKill) {
  const std::string sweep =
      "\"$saltus\" sweep m.sal --vary load=0.5:0.9:0.1 --vary servers=1,2 --baseline first "
      "--until 1000 --precision 1.5% --max-replications 400 ";
  ASSERT_EQ(shell(sweep + "--threads 2 --out whole"), 0) << complaints();
  // It is killed as soon as its state holds results.
  const std::string killed = R"sh(--threads 1 --out cut &
    until [ -f cut/sweep.csv ] || [ -n "$(find cut -name sweep.state -size +1100c)" ]; do
      sleep 0.01
    done
    kill -KILL $!
    wait $!)sh";
  ASSERT_EQ(shell(sweep + killed), 128 + SIGKILL);
  EXPECT_THAT(scratch.names("cut"), testing::Not(testing::Contains("sweep.csv")));
  ASSERT_EQ(shell(sweep + "--threads 1 --out cut"), 0) << complaints();
  EXPECT_THAT(complaints(), HasSubstr("Resumed with"));
  expect_same_files("cut", "whole");
}

TEST_F(SweepProgram, StopsWhenItsStateCannotGrowAndGoesOnOnceItCan) {
  const std::string sweep = "\"$saltus\" sweep m.sal --vary load=0.5:0.9:0.1 ";
  ASSERT_EQ(shell("ulimit -f 4\n" + sweep + "--out full"), 3);
  EXPECT_THAT(complaints(), HasSubstr("cannot write 'full/sweep.state': File too large"));
  EXPECT_THAT(scratch.names("full"), ElementsAre("sweep.state"));
  ASSERT_EQ(shell(sweep + "--out full && " + sweep + "--out whole"), 0) << complaints();
  expect_same_files("full", "whole");
}

TEST_F(SweepProgram, KeepsItsStateWhenTheResultsCannotBeWritten) {
  const std::string sweep = "\"$saltus\" sweep m.sal --vary load=0.01:1:0.01 --replications 2 ";
  ASSERT_EQ(shell("ulimit -f 32\n" + sweep + "--out full"), 3);
  EXPECT_THAT(complaints(), HasSubstr("File too large"));
  EXPECT_THAT(scratch.names("full"), ElementsAre("sweep.state"));
  ASSERT_EQ(shell(sweep + "--out full"), 0);
  EXPECT_THAT(complaints(), HasSubstr("Resumed with 200 runs"));
}

TEST_F(SweepProgram, RefusesToRaceItsCopiesWithoutMpi) {
  const std::string copy = "mkdir -p bin && cp \"$saltus\" bin && OMPI_COMM_WORLD_SIZE=3 ";
  EXPECT_EQ(shell(copy + "bin/saltus run m.sal --out out"), 2);
  EXPECT_THAT(complaints(), HasSubstr("one of 3 processes, but it was built without MPI"));
  EXPECT_FALSE(std::filesystem::exists(scratch.path("out")));
  EXPECT_EQ(shell(copy + "SALTUS_MPI=0 bin/saltus run m.sal --out out"), 0);
}

}  // namespace
}  // namespace saltus
