#include <saltus/core/errors.hpp>
#include <saltus/core/random/random.hpp>
#include <saltus/core/statistics/special_functions.hpp>

#include <fmt/core.h>
#include <boost/random/binomial_distribution.hpp>
#include <boost/random/gamma_distribution.hpp>
#include <boost/random/poisson_distribution.hpp>

#include <algorithm>
#include <cmath>

namespace saltus {
namespace {

/// Boost's acceptance tests lose about 1e-16 times the variance to rounding, and a normal curve
/// corrected for skew is off by less than 0.1 over the variance. They hand over here.
constexpr double nearly_normal = 1e7;

/// Boost's binomial also loses about 1e-16 times the number of trials.
constexpr double most_trials = 1e8;

bool inverts(const Random& random) { return random.sampling() == Sampling::antithetic; }

/// The Cornish-Fisher quantile of a count at the normal score `z`. `skew` is its third central
/// moment over its variance.
double skewed_count(double mean, double variance, double skew, double z) {
  const double whole = std::floor(mean);  // set aside, so that a huge mean does not blur the rest
  return whole + std::floor(mean - whole + std::sqrt(variance) * z + skew * (z * z - 1) / 6 + 0.5);
}

/// The least count in [0, most] at which `at_most` reaches a uniform draw.
template <class Cumulative>
double invert_count(Random& random, double mean, double variance, double skew, double most,
                    Cumulative at_most) {
  const double unit = random.uniform();
  if (mean == 0) return 0;
  double count = std::clamp(skewed_count(mean, variance, skew, normal_quantile(unit)), 0.0, most);
  while (count > 0 && at_most(count - 1) >= unit) --count;
  while (count < most && at_most(count) < unit) ++count;
  return count;
}

double standard_gamma(Random& random, double shape) {
  if (shape > nearly_normal) {  // Wilson and Hilferty's cube
    const double root = 1 - 1 / (9 * shape) + random.normal() / (3 * std::sqrt(shape));
    return shape * root * root * root;
  }
  if (inverts(random)) return gamma_quantile(shape, random.uniform());
  return boost::random::gamma_distribution<double>(shape)(random);
}

/// For p <= 1/2.
double rarer_outcomes(Random& random, double n, double p) {
  const double mean = n * p;
  const double variance = mean * (1 - p);
  if (variance > nearly_normal) return skewed_count(mean, variance, 1 - 2 * p, random.normal());
  if (n > most_trials) {
    // A success is a uniform number below p. The `most_trials`-th lowest of the n numbers is a
    // beta variable, thousands of standard deviations above p, and those below it are uniform.
    const double cut = random.beta(most_trials, n + 1 - most_trials);
    return rarer_outcomes(random, most_trials - 1, p / cut);
  }
  if (inverts(random)) {
    return invert_count(random, mean, variance, 1 - 2 * p, n,
                        [&](double count) { return beta_tail(count + 1, n - count, p); });
  }
  const boost::random::binomial_distribution<std::int64_t> draw(static_cast<std::int64_t>(n), p);
  return static_cast<double>(draw(random));
}

}  // namespace

double Random::inverted_exponential() { return -std::log(1 - uniform()); }

double Random::inverted_normal() { return normal_quantile(uniform()); }

std::int64_t Random::integer(double low, double high) {
  Arguments("integer").whole("low", low).whole("high", high).range(low, high);
  const auto first = static_cast<std::int64_t>(low);
  const auto count = static_cast<std::uint64_t>(static_cast<std::int64_t>(high) - first) + 1;
  // Equal shares of the words, in order, so that a mirrored stream gives the mirrored result.
  const std::uint64_t share = max() / count;
  while (true) {
    const std::uint64_t offset = (*this)() / share;
    if (offset < count) return first + static_cast<std::int64_t>(offset);
  }
}

std::int64_t Random::poisson(double mean) {
  Arguments("poisson").require(mean >= 0 && mean <= 0x1p52, "mean", mean, "from 0 to 2^52");
  if (mean > nearly_normal) return static_cast<std::int64_t>(skewed_count(mean, mean, 1, normal()));
  if (inverts_) {
    const auto at_most = [&](double count) { return gamma_tail(count + 1, mean); };
    return static_cast<std::int64_t>(invert_count(*this, mean, mean, 1, 0x1p53, at_most));
  }
  return mean == 0 ? 0 : boost::random::poisson_distribution<std::int64_t>(mean)(*this);
}

std::int64_t Random::binomial(double n, double p) {
  Arguments("binomial").at_least_zero("n", n).whole("n", n).probability("p", p);
  const double count = rarer_outcomes(*this, n, std::min(p, 1 - p));
  return static_cast<std::int64_t>(p <= 0.5 ? count : n - count);
}

double Random::triangular(double low, double mode, double high) {
  Arguments("triangular")
      .range(low, high)
      .require(mode >= low && mode <= high, "mode", mode, "from 'low' to 'high'");
  const double unit = uniform();
  if (low == high) return low;
  const double width = high - low;
  const double rising = (mode - low) / width;
  return unit < rising ? low + width * std::sqrt(unit * rising)
                       : high - width * std::sqrt((1 - unit) * (1 - rising));
}

double Random::beta(double a, double b) {
  Arguments("beta").positive("a", a).positive("b", b);
  // Gamma draws of a small shape underflow, so they are made from shape + 1, and in logarithms.
  const bool small = std::min(a, b) < 0.1;
  const double part = standard_gamma(*this, small ? a + 1 : a);
  const double rest = standard_gamma(*this, small ? b + 1 : b);
  if (!small) return 1 / (1 + rest / part);
  const double least = std::min(a, b);
  const double lowers_part = exponential() * (least / a);
  const double lowers_rest = exponential() * (least / b);
  return 1 / (1 + std::exp(std::log(rest / part) + (lowers_part - lowers_rest) / least));
}

double Random::lognormal(ByMeanAndSd given) {
  Arguments("lognormal").positive("mean", given.mean).at_least_zero("sd", given.sd);
  const double spread = given.sd / given.mean;
  Arguments("lognormal").finite("(sd / mean)^2", spread * spread);
  const double log_variance = std::log1p(spread * spread);
  return given.mean * std::exp(std::sqrt(log_variance) * normal() - log_variance / 2);
}

double Random::lognormal(ByMuAndSigma given) {
  Arguments("lognormal").finite("mu", given.mu).at_least_zero("sigma", given.sigma);
  return std::exp(given.mu + given.sigma * normal());
}

double Random::gamma(ByShapeAndScale given) {
  Arguments("gamma").positive("shape", given.shape).at_least_zero("scale", given.scale);
  return given.scale * standard_gamma(*this, given.shape);
}

double Random::gamma(ByMeanAndSd given) {
  Arguments("gamma").positive("mean", given.mean).at_least_zero("sd", given.sd);
  const double sharpness = given.mean / given.sd;
  const double shape = sharpness * sharpness;
  if (std::isinf(shape)) return given.mean;
  Arguments("gamma").positive("(mean / sd)^2", shape);
  return given.mean * (standard_gamma(*this, shape) / shape);
}

double Random::erlang(ByStagesAndMean given) {
  Arguments("erlang").positive("k", given.k).whole("k", given.k).at_least_zero("mean", given.mean);
  return given.mean / given.k * standard_gamma(*this, given.k);
}

double Random::weibull(ByShapeAndScale given) {
  Arguments("weibull").positive("shape", given.shape).at_least_zero("scale", given.scale);
  return given.scale * std::pow(exponential(), 1 / given.shape);
}

std::size_t Random::choose(std::span<const double> weights) {
  double total = 0;
  for (const double weight : weights) {
    Arguments("choose").at_least_zero("weights", weight);
    total += weight;
  }
  Arguments("choose").positive("sum(weights)", total);
  // The same sums in the same order: the walk ends by the last positive weight.
  const double target = std::min(uniform() * total, std::nextafter(total, 0.0));
  std::size_t index = 0;
  double reached = weights[0];
  while (reached <= target) reached += weights[++index];
  return index;
}

double Random::choose(std::span<const double> values, std::span<const double> weights) {
  if (values.size() != weights.size()) {
    throw ModelError(fmt::format("'choose' has {} 'values' but {} 'weights'; give each a weight",
                                 values.size(), weights.size()));
  }
  return values[choose(weights)];
}

}  // namespace saltus
