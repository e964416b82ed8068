// Runs the quality tests on Saltus's generator and on some bad series. Each bad series names the
// test that should catch it; the program fails if any verdict is not as expected.

#include <saltus/core/random/congruential.hpp>
#include <saltus/core/random/quality.hpp>
#include <saltus/core/random/random.hpp>

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

namespace {

using Series = std::vector<std::uint64_t>;

constexpr std::size_t length = 60'000;
constexpr std::uint64_t modulus = std::uint64_t{1} << 31;

struct Suspect {
  std::string name;
  Series series;
  std::uint64_t modulus;
  std::string caught_by;  // empty if it should pass everything
};

std::vector<Suspect> suspects() {
  saltus::Random random(2024);
  const auto draw = [&] { return random() % modulus; };
  const auto series_of = [](auto next) {
    Series series(length);
    std::generate(series.begin(), series.end(), next);
    return series;
  };

  const Series good = series_of(draw);
  Series rising = good;
  for (auto run = rising.begin(); run != rising.end(); run += 100) std::sort(run, run + 100);
  Series repeating = good;
  for (std::size_t k = 25'000; k < length; ++k) repeating[k] = repeating[k - 25'000];

  saltus::LinearCongruential tiny({.a = 2, .c = 1, .m = 6}, 1);
  saltus::LinearCongruential randu({.a = 65539, .c = 0, .m = modulus}, 1);
  return {
      {"Saltus's generator", good, modulus, ""},
      {"(2z + 1) mod 6", tiny.series(length), 6, "cycle"},
      {"RANDU", randu.series(length), modulus, "chi-squared in 3-D"},
      {"leaning low", series_of([&] { return draw() * 97 / 100; }), modulus, "chi-squared"},
      {"rising", rising, modulus, "runs"},
      {"repeating", repeating, modulus, "cycle"},
      {"multiples of 4", series_of([&] { return draw() / 4 * 4; }), modulus, "common factor"},
  };
}

bool judged_as_expected(const Suspect& suspect) {
  std::cout << suspect.name << '\n';
  bool all_passed = true;
  bool caught = false;
  for (const auto& verdict : saltus::test_quality(suspect.series, suspect.modulus)) {
    std::cout << (verdict.passed() ? "  pass  " : "  FAIL  ") << verdict.test << ": "
              << verdict.finding << " (p = " << verdict.p_value << ")\n";
    all_passed &= verdict.passed();
    caught |= verdict.test == suspect.caught_by && !verdict.passed();
  }
  return suspect.caught_by.empty() ? all_passed : caught;
}

}  // namespace

int main() {
  int surprises = 0;
  for (const Suspect& suspect : suspects()) {
    if (judged_as_expected(suspect)) continue;
    std::cerr << "unexpected verdict on " << suspect.name << '\n';
    ++surprises;
  }
  return surprises == 0 ? 0 : 1;
}
