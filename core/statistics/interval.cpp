#include <saltus/core/random/arguments.hpp>
#include <saltus/core/statistics/interval.hpp>
#include <saltus/core/statistics/special_functions.hpp>

#include <cmath>

namespace saltus {
namespace {

double left_on_each_side(double confidence) {
  Arguments("interval")
      .require(confidence > 0 && confidence < 1, "confidence", confidence,
               "between 0 and 1, such as 0.95");
  return (1 - confidence) / 2;
}

}  // namespace

ConfidenceInterval student_interval(const Tally& tally, double confidence) {
  const double tail = left_on_each_side(confidence);
  const double mean = tally.mean();
  if (tally.count() < 2) return {.value = mean};
  const auto count = static_cast<double>(tally.count());
  const double half_width = -student_quantile(count - 1, tail) * tally.stdev() / std::sqrt(count);
  return {mean, half_width, mean - half_width, mean + half_width};
}

ConfidenceInterval wilson_interval(Proportion seen, double confidence) {
  const double z = -normal_quantile(left_on_each_side(confidence));
  const auto successes = static_cast<double>(seen.successes);
  const auto trials = static_cast<double>(seen.trials);
  Arguments("wilson_interval")
      .require(successes >= 0 && successes <= trials, "successes", successes, "from 0 to 'trials'");
  if (trials == 0) return {};
  const double share = successes / trials;
  const double center = (successes + z * z / 2) / (trials + z * z);
  const double half_width = z * std::sqrt(successes * (1 - share) + z * z / 4) / (trials + z * z);
  return {share, half_width, share == 0 ? 0 : center - half_width,
          share == 1 ? 1 : center + half_width};
}

}  // namespace saltus
