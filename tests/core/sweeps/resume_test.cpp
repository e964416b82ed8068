#include <gmock/gmock.h>

#include <thread>

#include "line.hpp"
#include "support/scratch.hpp"

namespace saltus {
namespace {

using test::exact_text;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Resuming : public testing::Test, protected test::Line {
 protected:
  Resuming() { sweep.state = scratch.path("state"); }

  SweepResults run(const SweepListener& listener = {}) {
    runs = 0;
    return run_sweep(model, experiment, sweep, listener);
  }

  /// Makes one run outlast the time between two calls of the listener.
  void pause_at(std::uint64_t count) {
    experiment.threads = 1;
    at_end = [this, count](const saltus::Run& /*run*/) {
      if (runs == count) std::this_thread::sleep_for(std::chrono::milliseconds(60));
    };
  }

  void expect_refusal(const char* words) {
    const std::string before = scratch.read("state");
    EXPECT_THAT([&] { run(); }, ThrowsMessage<ModelError>(HasSubstr(words)));
    EXPECT_EQ(scratch.read("state"), before);
  }

  test::Scratch scratch;
  Sweep sweep = test::demanding_sweep();
};

TEST_F(Resuming, RepeatsNoRunAndEndsInTheSameBits) {
  const std::string whole = exact_text(run());
  const std::uint64_t all_runs = runs;
  std::filesystem::remove(sweep.state);

  pause_at(2500);
  std::uint64_t resumed = 0;
  int interruptions = 0;
  for (;; ++interruptions) {
    const SweepResults results = run([](const Progress&, const SweepResults&) { return false; });
    ASSERT_EQ(results.resumed, resumed);
    resumed = 0;
    for (const SweepCell& cell : results.cells) resumed += cell.completed;
    if (results.status == Status::interrupted) continue;
    EXPECT_EQ(exact_text(results), whole);
    EXPECT_EQ(results.resumed + runs, all_runs);
    break;
  }
  EXPECT_GE(interruptions, 3);
}

TEST_F(Resuming, DropsWhatFollowsATornOrSpoiltRecord) {
  pause_at(6000);
  const std::string whole = exact_text(run());
  const std::string state = scratch.read("state");
  pause_at(0);
  for (const std::size_t size : {std::size_t{7}, state.find("\n\n") + 9, state.size() - 1}) {
    scratch.write("state", state.substr(0, size));
    EXPECT_EQ(exact_text(run()), whole) << size;
    EXPECT_GT(runs, 0);
    EXPECT_EQ(exact_text(run()), whole) << size;
    EXPECT_EQ(runs, 0);
  }
  std::string spoilt = state;
  spoilt[spoilt.size() - 20] ^= 1;
  scratch.write("state", spoilt);
  const SweepResults mended = run();
  EXPECT_EQ(exact_text(mended), whole);
  EXPECT_GT(mended.resumed, 0);
  EXPECT_GT(runs, 0);
}

TEST_F(Resuming, KeepsACellsFailure) {
  at_end = [&](const saltus::Run& run) {
    if (run[a] == 2 && run[u] > 0.99) throw RunError(Failure::check, 7, "too far");
  };
  const std::string whole = exact_text(run());
  const SweepResults again = run();
  EXPECT_EQ(runs, 0);
  EXPECT_EQ(exact_text(again), whole);
  EXPECT_EQ(again.at({2, 1}).error.value_or(RunError(Failure::zeno, 0, "")).time(), 7);
}

TEST_F(Resuming, RefusesTheStateOfAnotherSweepByName) {
  run();
  sweep.axes[1].values.push_back(8);
  expect_refusal("'vary b = 1,2,4' in place of 'vary b = 1,2,4,8'");
  experiment.options.seed = 2;
  expect_refusal("'seed = 1' in place of 'seed = 2'");
  model.parameter("c", 1.0);
  expect_refusal("'declarations = ");

  scratch.write("state", "saltus sweep state\nformat = 2\n");
  expect_refusal("'format = 2' in place of 'format = 1'");
  scratch.write("state", "my notes\n");
  expect_refusal("is not the state of a sweep");
}

TEST_F(Resuming, RefusesAStateThatIsInUse) {
  pause_at(1);
  const SweepResults results = run([&](const Progress&, const SweepResults&) {
    expect_refusal("in use by a sweep that is running");
    return false;
  });
  EXPECT_EQ(results.status, Status::interrupted);
}

}  // namespace
}  // namespace saltus
