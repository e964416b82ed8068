#include <saltus/core/random/random.hpp>
#include <saltus/core/statistics/correlation.hpp>

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <random>
#include <set>
#include <vector>

namespace saltus {
namespace {

static_assert(std::uniform_random_bit_generator<Random>);

// Outputs of the authors' reference programs, xoshiro256plusplus.c and splitmix64.c, as published
// in the tests of rand_xoshiro (github.com/rust-random/rngs).
TEST(Generator, MatchesThePublishedVectors) {
  Random random;
  random.generator() = {{1, 2, 3, 4}};
  constexpr std::array<std::uint64_t, 10> published = {41943041U,
                                                       58720359U,
                                                       3588806011781223U,
                                                       3591011842654386U,
                                                       9228616714210784205U,
                                                       9973669472204895162U,
                                                       14011001112246962877U,
                                                       12406186145184390807U,
                                                       15849039046786891736U,
                                                       10450023813501588000U};
  for (const std::uint64_t expected : published) EXPECT_EQ(random(), expected);

  EXPECT_EQ(mix_key(1477776061723855037U, 0), 1985237415132408290U);
  EXPECT_EQ(mix_key(1477776061723855037U, 1), 2979275885539914483U);
  EXPECT_EQ(mix_key(1477776061723855037U, 49), 15419692541594102413U);
}

TEST(Generator, LanesGiveTheBitsOfSingleStreams) {
  using Words = std::uint64_t __attribute__((vector_size(64)));
  using Reals = double __attribute__((vector_size(64)));
  std::vector<Random> streams;
  Xoshiro<Words> lanes{};
  for (int lane = 0; lane < 8; ++lane) {
    const Generator start = streams.emplace_back(7, lane).generator();
    for (int word = 0; word < 4; ++word) lanes.state[word][lane] = start.state[word];
  }
  for (int draw = 0; draw < 100; ++draw) {
    Words bits;
    Reals units;
    lanes.step(bits);
    to_unit_interval(bits, units);
    for (int lane = 0; lane < 8; ++lane) ASSERT_EQ(units[lane], streams[lane].uniform());
  }
}

TEST(Generator, UniformsNeverReachTheEnds) {
  double unit = 0;
  to_unit_interval(Random::min(), unit);
  EXPECT_EQ(unit, 0x1p-53);
  to_unit_interval(Random::max(), unit);
  EXPECT_EQ(unit, 1 - 0x1p-53);
}

TEST(Streams, SwappingSeedReplicationNameOrIndicesGivesAnother) {
  std::set<std::uint64_t> firsts;
  for (unsigned code = 0; code < 4096; ++code) {
    const unsigned a = code % 16;
    const unsigned b = code / 16 % 16;
    const unsigned c = code / 256;
    firsts.insert(Random(a, b, c)());
    firsts.insert(Random(a, 0, mix_key(mix_key(stream_key("ab"), b), c))());
    firsts.insert(Random(a, 0, mix_key(mix_key(stream_key("ba"), b), c))());
  }
  EXPECT_EQ(firsts.size(), 3 * 4096);
}

TEST(Streams, NeighboursAreUncorrelatedFromTheirFirstDraw) {
  for (int varied = 0; varied < 3; ++varied) {
    std::vector<double> firsts;
    std::array<std::uint64_t, 3> name = {1, 1, 1};
    for (name[varied] = 0; name[varied] < 10'000; ++name[varied]) {
      firsts.push_back(Random(name[0], name[1], name[2]).uniform());
    }
    EXPECT_NEAR(autocorrelation(firsts), 0, 4 / std::sqrt(10'000)) << varied;
  }
}

TEST(Streams, TwoDesignsShareTheirRandomNumbers) {
  Random slow(3, 5, stream_key("service"));
  Random fast(3, 5, stream_key("service"));
  for (int draw = 0; draw < 1000; ++draw) {
    ASSERT_EQ(slow.exponential({.mean = 2}), 4 * fast.exponential({.rate = 2}));
  }
}

TEST(Streams, AntitheticPartnersMirrorEachOtherAndNoOtherPair) {
  Random even(1, 4, 9, Sampling::antithetic);
  Random odd(1, 5, 9, Sampling::antithetic);
  EXPECT_NE(Random(even)(), Random(1, 6, 9, Sampling::antithetic)());
  for (int draw = 0; draw < 1000; ++draw) {
    ASSERT_EQ(even.uniform() + odd.uniform(), 1);
    ASSERT_EQ(even.normal(), -odd.normal());
    ASSERT_EQ(even.integer(1, 6) + odd.integer(1, 6), 7);
  }
}

TEST(Ziggurat, EveryBoxHasTheSameAreaAndMeetsItsDensity) {
  for (const Ziggurat* boxes : {&exponential_ziggurat, &half_normal_ziggurat}) {
    const bool normal = boxes == &half_normal_ziggurat;
    const double start = boxes->width[1];
    const double tail =
        normal ? std::sqrt(std::acos(0)) * std::erfc(start / std::sqrt(2)) : std::exp(-start);
    const double area = start * boxes->height[1] + tail;
    for (std::size_t layer = 0; layer < Ziggurat::layers; ++layer) {
      const double top = boxes->height[layer + 1];
      const double x = boxes->width[layer + 1];
      ASSERT_NEAR(boxes->width[layer] * (top - boxes->height[layer]) / area, 1, 1e-11) << layer;
      ASSERT_NEAR(std::exp(normal ? -x * x / 2 : -x) / top, 1, 1e-14) << layer;
    }
  }
}

TEST(Ziggurat, TailsHaveTheRightMean) {
  constexpr std::uint64_t far_end_of_base = ~std::uint64_t{0} << 12;
  constexpr int draws = 40'000;
  Random random;
  double exponential = 0;
  double normal = 0;
  for (int draw = 0; draw < draws; ++draw) {
    exponential += finish_exponential(random.generator(), far_end_of_base) / draws;
    normal += finish_half_normal(random.generator(), far_end_of_base) / draws;
  }
  EXPECT_NEAR(exponential, exponential_ziggurat.width[1] + 1, 4 / std::sqrt(draws));
  const double start = half_normal_ziggurat.width[1];
  const double area = std::sqrt(std::acos(0)) * std::erfc(start / std::sqrt(2));
  EXPECT_NEAR(normal, std::exp(-start * start / 2) / area, 4 / start / std::sqrt(draws));
}

}  // namespace
}  // namespace saltus
