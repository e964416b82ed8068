#include <gtest/gtest.h>

#include <saltus/core/random/random.hpp>
#include <saltus/discrete/reactions/rates.hpp>

namespace saltus::reactions {
namespace {

TEST(Rates, FollowEachChangeAsIfAllWereWorkedOutAfresh) {
  constexpr std::uint32_t groups = 150;
  std::vector<Variable> counts;
  for (std::uint32_t id = 0; id < groups; ++id) counts.push_back({id});
  const Expr herd = sum(std::vector<Expr>(counts.begin(), counts.begin() + 20));
  std::vector<Expr> laws;
  for (std::uint32_t k = 0; k < groups; ++k) {
    const Expr n = counts[k];
    const Expr next = counts[(k + 1) % groups];
    laws.insert(laws.end(), {0.3 * n * next, n * herd, n / (1 + sqrt(n + next) * n)});
  }
  const RateCode code(counts, laws);
  Rates followed(code);
  Rates afresh(code);
  followed.refresh_all();
  Random random;
  for (int round = 0; round < 300; ++round) {
    for (int change = 0; change <= round % 3; ++change) {
      const auto slot = static_cast<std::uint32_t>(random.integer(0, groups - 1));
      followed.set(slot, afresh.slots()[slot] = static_cast<double>(random.integer(1, 5)));
    }
    followed.refresh();
    afresh.refresh_all();
    ASSERT_EQ(followed.total(), afresh.total());

    const double target = random.uniform() * afresh.total();
    std::size_t scanned = 0;
    for (double reached = afresh[0]; reached <= target;) reached += afresh[++scanned];
    ASSERT_EQ(followed.find(target), scanned);
  }
}

}  // namespace
}  // namespace saltus::reactions
