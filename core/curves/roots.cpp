#include <algorithm>
#include <saltus/core/curves/roots.hpp>

namespace saltus {
namespace {

Polynomial without_root_at_zero(Polynomial terms) {
  terms = trimmed(terms);
  while (terms.size() > 1 && terms.front() == 0) terms = terms.subspan(1);
  return terms;
}

/// What the running sums of the terms at `limit` say of (0, limit]. By Laguerre's rule there are
/// no more roots than the sums have changes of sign, and by Abel's no value is under their least.
struct Survey {
  int most_roots = 2;
  double least = 0;  ///< Signed so that the polynomial starts positive.
  double magnitude = 0;
  bool ends_clear = false;  ///< The value at the limit is far outside its error band.
};

Survey survey(Polynomial terms, double limit) {
  if (limit == infinity) return {};
  double power = terms.front() > 0 ? 1 : -1;
  double sum = 0;
  bool positive = true;
  Survey result{.most_roots = 0, .least = infinity};
  for (const double term : terms) {
    sum += term * power;
    result.magnitude += std::abs(term * power);
    result.most_roots += static_cast<int>((sum > 0) != positive);
    positive = sum > 0;
    result.least = std::min(result.least, sum);
    power *= limit;
  }
  result.ends_clear = std::abs(sum) > 1e-9 * result.magnitude;
  return std::isnormal(power) && std::isfinite(sum) ? result : Survey{};
}

/// The first positive root of the first three terms, if they have one.
double quadratic_guess(Polynomial terms) {
  const double c = terms[0], b = terms[1], a = terms[2];
  const double q = -(b + std::copysign(std::sqrt(b * b - 4 * a * c), b)) / 2;
  return c / q > 0 ? c / q : q / a;
}

double inside(double low, double high) {
  if (high == infinity) return low > 0 ? 16 * low : 1;
  if (high > 1024 * low && low > 0) return std::sqrt(low) * std::sqrt(high);
  return low + (high - low) / 2;
}

/// The one root between `low` and `high`, by Halley's method kept inside the bracket.
double refine(Polynomial terms, double low, double high, bool starts_positive) {
  double x = quadratic_guess(terms);
  double last_step = infinity;
  while (true) {
    if (!(x > low && x < high)) x = inside(low, high);
    if (!(x > low && x < high)) return high;
    const auto [value, slope, bend] = local_at(terms, x);
    if (value == 0) return x;
    ((value > 0) == starts_positive ? low : high) = x;
    const double newton = value / slope;
    const double curving = newton * (bend / slope);
    const double step = newton / (1 - curving);
    // The error is cubed at each step, so after one this small the next would change nothing.
    if (std::abs(newton) < 2e-6 * x && std::abs(curving) < 2e-6) {
      return std::clamp(x - step, low, high);
    }
    x = std::abs(step) < last_step / 2 ? x - step : low;
    last_step = x == low ? infinity : std::abs(step);
  }
}

double value_or_limit(Polynomial terms, double x) {
  return x == infinity ? terms.back() : value_at(terms, x);
}

}  // namespace

Roots turning_points(Polynomial terms, double limit) {
  if (terms.size() < 3) return {};
  Row<double> slope;
  for (std::size_t k = 1; k < terms.size(); ++k) slope[k - 1] = static_cast<double>(k) * terms[k];
  return sign_changes({slope.data(), terms.size() - 1}, limit);
}

Roots sign_changes(Polynomial terms, double limit) {
  terms = without_root_at_zero(terms);
  Roots roots;
  if (terms.size() <= 2) {
    const double root = -terms.front() / terms.back();
    if (root > 0 && root < limit) roots.push_back(root);
    return roots;
  }
  const int most_roots = survey(terms, limit).most_roots;
  if (most_roots == 0) return roots;

  Roots corners = most_roots == 1 ? Roots() : turning_points(terms, limit);
  corners.push_back(limit);
  double from = 0;
  bool positive = terms.front() > 0;
  for (const double corner : corners) {
    const double value = value_or_limit(terms, corner);
    if (positive ? value < 0 : value > 0) {
      roots.push_back(refine(terms, from, corner, positive));
      positive = !positive;
    }
    from = corner;
  }
  return roots;
}

Root find_root(Polynomial terms, double limit, double noise) {
  const Polynomial rest = without_root_at_zero(terms);
  if (rest.size() <= 2) {
    const double root = -rest.front() / rest.back();
    return root > 0 && root <= limit ? Root{root, true} : Root{};
  }
  const bool positive = rest.front() > 0;
  const Survey found = survey(rest, limit);
  if (found.most_roots == 1) return {refine(rest, 0, limit, positive), found.ends_clear};
  if (found.most_roots == 0) {
    const double floor = terms.front() == 0 ? 0 : noise;
    if (found.least > floor + 1e3 * round_off * found.magnitude) return {};
  }

  const auto height = [&](double x) { return value_or_limit(rest, x) * (positive ? 1 : -1); };
  double from = 0;
  for (const double corner : turning_points(rest, limit)) {
    const double band = noise + round_off * magnitude_at(terms, corner);
    if (std::abs(value_at(terms, corner)) <= band && height(corner) < height(from)) return {corner};
    if (height(corner) < 0) return {refine(rest, from, corner, positive)};
    from = corner;
  }
  return height(limit) <= 0 ? Root{refine(rest, from, limit, positive), limit == infinity} : Root{};
}

}  // namespace saltus
