#include <cmath>

#include "model_text.hpp"

namespace saltus::test {
namespace {

using testing::HasSubstr;

TEST(ReactionText, RunsOneFileAsJumpsOrAsFlows) {
  const std::string text = R"(
    param litter = 3
    for k in 1..2 { state n[k] = 100 }
    jump breed: n[1] -> litter n[2] @ n[1]
    report left = n[1], born = n[2] - 100, litters = count(breed)
    run until = 1)";
  const Results jumps = run_text(text);
  EXPECT_EQ(jumps["litters"], jumps.firings.at("breed").size());
  EXPECT_EQ(jumps["born"], 3 * (100 - jumps["left"]));
  const Results flows = run_text(text, {.reactions = Treatment::ode});
  EXPECT_NEAR(flows["left"], 100 * std::exp(-1), 1e-6);
  EXPECT_NEAR(flows["litters"], 100 - flows["left"], 1e-6);
}

TEST(ReactionText, KeepsAReactionWithABlockAJump) {
  const Results results = run_text(R"(
    state n = 7, seen = 0
    jump n -> 0 @ n { seen += n }
    report seen)",
                                   {.reactions = Treatment::ode});
  EXPECT_EQ(results["seen"], 21);
}

TEST(ReactionText, NeedsAnEndOnlyIfSomethingFlows) {
  EXPECT_TRUE(load_model_text("state n = 1\nflow n -> 0 @ n").needs_until);
  EXPECT_FALSE(load_model_text("state n = 1\njump n -> 0 @ n").needs_until);
  EXPECT_FALSE(
      load_model_text("state n = 1\nflow n -> 0 @ n", {.reactions = Treatment::exact}).needs_until);
}

TEST(ReactionText, RefusesMistakesByName) {
  EXPECT_THAT(errors_in("param k = 1\njump k -> 0 @ 1"), HasSubstr("'k' is a parameter"));
  EXPECT_THAT(errors_in("state fox = 1\njump fix -> 0 @ 1"), HasSubstr("'fix'"));
  EXPECT_THAT(errors_in("state n = 1\njump n -> 0 @ uniform(0, 1)"), HasSubstr("a rate"));
  EXPECT_THAT(errors_in("state n = 1\nflow n -> 0 @ n { stop }"), HasSubstr("write 'jump'"));
  EXPECT_THAT(errors_in("state n = 1, m = 2\njump 0 -> m n @ 1"), HasSubstr("changes 'n' by m"));
}

}  // namespace
}  // namespace saltus::test
