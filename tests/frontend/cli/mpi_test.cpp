#include "shell.hpp"

namespace saltus {
namespace {

using testing::HasSubstr;

class Mpi : public test::Shell {
 protected:
  void SetUp() override {
    if (std::string_view(SALTUS_MPIEXEC).empty()) GTEST_SKIP() << "this build has no MPI";
  }

  /// Open MPI must be told to run as root, or on fewer cores than ranks. The ranks keep to shared
  /// memory and the loopback interface. MPI never frees all that it allocates.
  int mpirun(const std::string& arguments) const {
    return shell(
        "export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1\n"
        "export OMPI_MCA_rmaps_base_oversubscribe=1\n"
        "export PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe\n"
        "export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo\n"
        "export OMPI_MCA_odls_base_sigkill_timeout=0 ASAN_OPTIONS=detect_leaks=0\n"
        "'" SALTUS_MPIEXEC "' " +
        arguments + " </dev/null");
  }

  void expect_same_as_alone(const std::string& words, int status) const {
    ASSERT_EQ(shell("\"$saltus\" " + words + " --json --out alone"), status) << complaints();
    const std::string printed = scratch.read("stdout");
    ASSERT_EQ(mpirun("-n 3 \"$saltus\" " + words + " --json --out shared"), status) << complaints();
    EXPECT_EQ(scratch.read("stdout"), printed);
    expect_same_files("shared", "alone");
  }
};

TEST_F(Mpi, SweepsToTheBytesOfOneProcess) {
  expect_same_as_alone(
      "sweep m.sal --vary load=0.5,0,0.9 --vary servers=1,2 --baseline first --precision 10%", 3);
}

TEST_F(Mpi, ReplicatesToTheBytesOfOneProcess) {
  expect_same_as_alone("run m.sal --points 20 --threads 2", 0);
}

TEST_F(Mpi, MakesASingleRunOnce) { expect_same_as_alone("run m.sal --replications 1", 0); }

TEST_F(Mpi, RefusesRanksThatReadAnotherModel) {
  scratch.write("other.sal", scratch.read("m.sal") + "\ncheck load < 2");
  EXPECT_EQ(mpirun("-n 1 \"$saltus\" run m.sal : -n 2 \"$saltus\" run other.sal"), 2);
  EXPECT_THAT(complaints(), HasSubstr("other work than rank 0: it has 'model text = "));
}

TEST_F(Mpi, SaysWhyARankCouldNotStart) {
  EXPECT_EQ(mpirun("-n 2 \"$saltus\" run m.sal : -n 1 \"$saltus\" run absent.sal"), 3);
  EXPECT_THAT(complaints(), HasSubstr("MPI rank 2 has left: saltus: cannot read 'absent.sal'"));
}

TEST_F(Mpi, EndsAllRanksIfTheLeaderCannotWrite) {
  EXPECT_EQ(mpirun("-n 3 \"$saltus\" sweep m.sal --vary load=1,2 --out m.sal/out"), 2);
  EXPECT_THAT(complaints(), HasSubstr("cannot create the folder"));
}

}  // namespace
}  // namespace saltus
