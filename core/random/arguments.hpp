#pragma once

#include <limits>

namespace saltus {

// Tools disagree on the order and meaning of these arguments, so a call names them:
// `random.exponential({.rate = 2})`.
struct ByMean {
  double mean;
};
struct ByRate {
  double rate;
};
struct ByMeanAndSd {
  double mean, sd;
};
struct ByMuAndSigma {
  double mu, sigma;
};
struct ByShapeAndScale {
  double shape, scale;
};
struct ByStagesAndMean {
  double k, mean;
};

/// Checks the arguments of a function. A bad one throws a `ModelError` that names the function,
/// the argument and its value. Not-a-number passes no check.
class Arguments {
 public:
  explicit Arguments(const char* function) : function_(function) {}

  Arguments require(bool holds, const char* name, double value, const char* wanted) const {
    if (!holds) [[unlikely]]
      refuse(function_, name, value, wanted);
    return *this;
  }

  Arguments finite(const char* name, double value) const {
    return require(value >= -largest && value <= largest, name, value, "finite");
  }

  Arguments positive(const char* name, double value) const {
    return require(value > 0 && value <= largest, name, value, "finite and above 0");
  }

  Arguments at_least_zero(const char* name, double value) const {
    return require(value >= 0 && value <= largest, name, value, "finite and at least 0");
  }

  Arguments probability(const char* name, double value) const {
    return require(value >= 0 && value <= 1, name, value, "from 0 to 1");
  }

  Arguments range(double low, double high) const {
    finite("low", low).finite("high", high).require(high >= low, "high", high, "at least 'low'");
    return finite("high - low", high - low);
  }

  Arguments whole(const char* name, double value) const {
    const bool holds = value >= -0x1p53 && value <= 0x1p53 &&
                       value == static_cast<double>(static_cast<long long>(value));
    return require(holds, name, value, "a whole number, no larger than 2^53");
  }

 private:
  static constexpr double largest = std::numeric_limits<double>::max();

  [[noreturn]] static void refuse(const char* function, const char* name, double value,
                                  const char* wanted);

  const char* function_;
};

}  // namespace saltus
