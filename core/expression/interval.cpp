#include <numbers>
#include <saltus/core/expression/interval.hpp>
#include <saltus/core/expression/operations.hpp>

namespace saltus {
namespace {

constexpr double pi = std::numbers::pi;

double at(Op op, double x) { return apply_function(op, x, 0, 0, nullptr); }

Interval spanning(double one, double other, const Interval& a) {
  return rounded(std::min(one, other), std::max(one, other), a, a);
}

Interval monotone(Op op, const Interval& a) { return spanning(at(op, a.low), at(op, a.high), a); }

/// The part of `a` inside a function's domain.
Interval within(const Interval& a, double low, double high) {
  if (a.high < low || a.low > high) return not_a_number;
  return {std::max(a.low, low), std::min(a.high, high), a.gap || a.low < low || a.high > high};
}

Interval absolute(const Interval& a) {
  return {a.contains(0) ? 0 : std::min(std::abs(a.low), std::abs(a.high)), a.magnitude(), a.gap};
}

/// Whether `a` may hold phase + n * period for a whole n.
bool meets(const Interval& a, double phase, double period) {
  const double slack = 4 * epsilon * a.magnitude();
  return !(std::ceil((a.low - slack - phase) / period) > (a.high + slack - phase) / period);
}

Interval wave(Op op, const Interval& a, double crest) {
  if (!a.bounded()) return {-1, 1, a.gap};
  Interval result = monotone(op, a);
  if (meets(a, crest, 2 * pi)) result.high = 1 + epsilon;
  if (meets(a, crest + pi, 2 * pi)) result.low = -1 - epsilon;
  return result;
}

Interval power(const Interval& base, const Interval& exponent) {
  const double n = std::round(exponent.low);
  if (exponent.contains(n) && exponent.radius() <= 8 * epsilon * std::abs(n)) {
    if (n < 0) return 1 / power(base, -n);
    const Interval x = std::fmod(n, 2) == 0 ? absolute(base) : base;
    return spanning(std::pow(x.low, n), std::pow(x.high, n), base);
  }
  const Interval x = within(base, 0, infinity);
  if (x.empty()) return x;
  const auto [low, high] =
      std::minmax({std::pow(x.low, exponent.low), std::pow(x.low, exponent.high),
                   std::pow(x.high, exponent.low), std::pow(x.high, exponent.high)});
  return rounded(low, high, x, exponent);
}

/// Logic is mostly met on steady values, which are points. Beyond that, only a
/// comparison of intervals that lie apart is decided.
Interval stepwise(Op op, const Interval& a, const Interval& b, const Interval& c,
                  const Column* column) {
  const auto is_point = [](const Interval& x) { return x.empty() || x.low == x.high; };
  if (op == Op::select) {
    if (a.empty()) return a;
    if (is_point(a)) return a.low != 0 ? b : c;
    return {std::fmin(b.low, c.low), std::fmax(b.high, c.high), b.gap || c.gap};
  }
  if (is_point(a) && is_point(b)) return apply_function(op, a.low, b.low, 0, column);
  const bool compares = op >= Op::less && op <= Op::not_equal;
  if (compares && !a.gap && !b.gap && (a.high < b.low || b.high < a.low)) {
    return apply_function(op, a.low, b.low, 0, column);
  }
  if (op == Op::lookup) {
    const auto [low, high] = std::minmax_element(column->values.begin(), column->values.end());
    return {*low, *high, true};
  }
  return op >= Op::less ? Interval(0, 1, a.gap || b.gap) : Interval::everything(a.gap || b.gap);
}

Interval modulo(const Interval& a, const Interval& b) {
  const Interval turns = a / b;
  const double whole = std::floor(turns.low);
  const bool is_on_one_turn = turns.bounded() && whole == std::floor(turns.high);
  const bool moves = a.low < a.high || b.low < b.high;
  return moves && is_on_one_turn ? a - b * whole : stepwise(Op::mod, a, b, {}, nullptr);
}

}  // namespace

Interval operator*(const Interval& a, const Interval& b) {
  const double p = a.low * b.low, q = a.low * b.high, r = a.high * b.low, s = a.high * b.high;
  if (!std::isnan((p + q) + (r + s))) [[likely]] {
    return rounded(std::min(std::min(p, q), std::min(r, s)),
                   std::max(std::max(p, q), std::max(r, s)), a, b);
  }
  if (a.empty() || b.empty()) return not_a_number;
  // An infinite bound is never reached, so zero times it is zero.
  const auto mend = [](double product) { return std::isnan(product) ? 0 : product; };
  const auto [low, high] = std::minmax({mend(p), mend(q), mend(r), mend(s)});
  return rounded(low, high, a, b);
}

Interval operator/(const Interval& a, const Interval& b) {
  if (a.empty() || b.empty()) return not_a_number;
  if (b.low == 0 && b.high == 0) {
    return a.low == 0 && a.high == 0 ? not_a_number : a * Interval(1 / b.low);
  }
  if (b.contains(0)) return Interval::everything(a.gap || b.gap);
  return a * Interval(1 / b.high, 1 / b.low, b.gap);
}

Interval squared(const Interval& a) {
  const Interval size = absolute(a);
  return rounded(size.low * size.low, size.high * size.high, a, a);
}

Interval apply_function(Op op, const Interval& a, const Interval& b, const Interval& c,
                        const Column* column) {
  if (op >= Op::less) return stepwise(op, a, b, c, column);
  if (a.empty() || (arity(op) == 2 && b.empty())) return not_a_number;
  switch (op) {
    case Op::sqrt:
    case Op::log:
    case Op::log10: return monotone(op, within(a, 0, infinity));
    case Op::asin:
    case Op::acos: return monotone(op, within(a, -1, 1));
    case Op::exp:
    case Op::atan:
    case Op::sinh:
    case Op::tanh: return monotone(op, a);
    case Op::cosh: return monotone(op, absolute(a));
    case Op::sin: return wave(op, a, pi / 2);
    case Op::cos: return wave(op, a, 0);
    case Op::tan: return meets(a, pi / 2, pi) ? Interval::everything(a.gap) : monotone(op, a);
    case Op::abs: return absolute(a);
    case Op::sign:
    case Op::floor:
    case Op::ceil:
    case Op::round:
    case Op::rank:
      return {apply_function(op, a.low, 0, 0, column), apply_function(op, a.high, 0, 0, column),
              a.gap};
    case Op::mod: return modulo(a, b);
    case Op::power: return power(a, b);
    case Op::min: return {std::min(a.low, b.low), std::min(a.high, b.high), a.gap || b.gap};
    case Op::max: return {std::max(a.low, b.low), std::max(a.high, b.high), a.gap || b.gap};
    default: return stepwise(op, a, b, c, column);
  }
}

}  // namespace saltus
