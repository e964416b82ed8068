#include <saltus/frontend/language/blocks/routine.hpp>

#include "model_text.hpp"

namespace saltus::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

TEST(Blocks, RunStatementsInOrderAndListsTogether) {
  const Results results = run_text(R"(
    state a = 1, b = 2, c = 0, i = 1, x[1] = 10, x[2] = 20
    at 1 {
      a, b := b, a
      a += a * b; a -= 1
      state p = 5, q = 6
      p, q := q, p
      c := 10 * p + q
      i, x[i] := 2, x[2] + 1
      state j = 2
      j, x[j] := 1, j
    }
    report a, b, c, x)");
  EXPECT_EQ(results.reports, (std::map<std::string, double>{
                                 {"a", 3}, {"b", 1}, {"c", 65}, {"x[1]", 21}, {"x[2]", 2}}));
}

TEST(Blocks, CountTheStepsOfTheCollatzSequence) {
  EXPECT_EQ(run_text(R"(
    state steps = 0
    at 0 {
      state n = 27
      while n != 1 {
        if mod(n, 2) == 0 { n := n / 2 } else if n > 0 { n := 3 * n + 1 } else { stop }
        steps += 1
      }
    }
    report steps)")["steps"],
            111);
}

TEST(Blocks, SortAnIndexedState) {
  const Results results = run_text(R"(
    param n = 7
    for k in 1..n { state x[k] = mod(3 * k, n) }
    at 0 {
      for i in 2..n {
        state j = i
        while j > 1 and x[j - 1] > x[j] { x[j], x[j - 1] := x[j - 1], x[j]; j -= 1 }
      }
    }
    report x)");
  for (int k = 1; k <= 7; ++k) EXPECT_EQ(results["x[" + std::to_string(k) + "]"], k - 1);
}

TEST(Blocks, ReadTheBoundsOfALoopOnce) {
  const Results results = run_text(R"(
    state n = 3, digits = 0, squares = 0, least = 0
    at 0 {
      for k in 1..n { n += 1 }
      for k in n..1 by -2 { digits := 10 * digits + k }
      for k in 3..1 { stop }
      squares := sum(k^2 for k in 1..n)
      least := min(abs(k - 4.25) for k in 1..n)
    }
    report n, digits, squares, least)");
  EXPECT_EQ(results["n"], 6);
  EXPECT_EQ(results["digits"], 642);
  EXPECT_EQ(results["squares"], 91);
  EXPECT_EQ(results["least"], 0.25);
}

TEST(Blocks, StopAtOnce) {
  const Results results =
      run_text("state x = 0\nat 1 { x := 1; stop; x := 2 }\nat 1 { x := 3 }\nreport x, t");
  EXPECT_EQ(results["x"], 1);
  EXPECT_EQ(results["t"], 1);
}

TEST(Blocks, MayNeedManyRegisters) {
  EXPECT_EQ(run_text("for k in 1..500 { state x[k] = k }\nat 0 { x[1] := sum(x[k] for k in 1..500) "
                     "}\nreport x[1]")["x[1]"],
            125250);
}

TEST(Blocks, FailWithTheCauseAndTheLine) {
  EXPECT_THAT(failure_of("state x[1] = 2\nat 1 {\n x[x[1]] := 1 }"),
              AllOf(StartsWith("invalid"), HasSubstr("there is no 'x[2]' (model.sal:3)")));
  EXPECT_THAT(failure_of("state k = 1.5\nat 1 { k := [1, 2][k] }"), HasSubstr("no entry 1.5"));
  EXPECT_THAT(failure_of("state x = -1\nat 1 { x := sqrt(x) }"),
              HasSubstr("'x' is assigned a value that is not a number"));
  EXPECT_THAT(failure_of("state x = -1\nat 1 { if sqrt(x) > 1 { } }"),
              HasSubstr("is not a number (model.sal:2)"));
}

TEST(Blocks, FailWhenALoopDoesNotEnd) {
  // A loop is charged for its whole body, so a long one that is skipped uses up the limit quickly.
  EXPECT_THAT(
      failure_of("state x = 0\nat 1 { while true { if x { " + repeated("x += 1;", 2000) + "} } }"),
      AllOf(StartsWith("cascade"), HasSubstr("the loop at model.sal:2 has not ended")));
  EXPECT_EQ(failure_of("state x = 0\nevery 1 { for k in 1..50000 { if x { " +
                       repeated("x += 1;", 2000) + "} } }\nrun until = 3"),
            "");
}

TEST(Routines, GoOnFromWhereAnOperationWaited) {
  using namespace language;
  using Kind = Instruction::Kind;
  Model model;
  const Variable x = model.state("x");
  const Routine routine{.code = std::make_shared<Code>(
                            Code{.instructions = {{.kind = Kind::constant, .out = 0, .a = 0},
                                                  {.kind = Kind::call},
                                                  {.kind = Kind::assign, .a = 0, .b = 1},
                                                  {.kind = Kind::end}}}),
                        .data = {7, static_cast<double>(x.id)},
                        .operations = {[](saltus::Run& /*run*/, Frame& /*frame*/,
                                          double* /*values*/) { return Flow::wait; }}};
  Simulation simulation(model);
  double only_register = 0;
  Frame frame{&only_register};
  EXPECT_EQ(routine.resume(simulation, frame), Flow::wait);
  EXPECT_EQ(simulation[x], 0);
  EXPECT_EQ(routine.resume(simulation, frame), Flow::end);
  EXPECT_EQ(simulation[x], 7);
}

}  // namespace
}  // namespace saltus::test
