#include <algorithm>
#include <saltus/core/expression/operations.hpp>

namespace saltus {
namespace {

double unless_undefined(double result, double a, double b) {
  return std::isunordered(a, b) ? not_a_number : result;
}

double truth(bool holds, double a, double b) { return unless_undefined(holds ? 1 : 0, a, b); }

double modulo(double a, double divisor) {
  const double rest = std::fmod(a, divisor);
  return rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest;
}

double entry(const std::vector<double>& values, double index) {
  const bool inside = index >= 0 && index < static_cast<double>(values.size());
  return inside && index == std::floor(index) ? values[static_cast<std::size_t>(index)]
                                              : not_a_number;
}

double rank_in(const std::vector<double>& values, double x) {
  const auto above = std::upper_bound(values.begin(), values.end(), x);
  return unless_undefined(static_cast<double>(above - values.begin() - 1), x, x);
}

}  // namespace

double apply_function(Op op, double a, double b, double c, const Column* column) {
  switch (op) {
    case Op::sqrt: return std::sqrt(a);
    case Op::exp: return std::exp(a);
    case Op::log: return std::log(a);
    case Op::log10: return std::log10(a);
    case Op::sin: return std::sin(a);
    case Op::cos: return std::cos(a);
    case Op::tan: return std::tan(a);
    case Op::asin: return std::asin(a);
    case Op::acos: return std::acos(a);
    case Op::atan: return std::atan(a);
    case Op::sinh: return std::sinh(a);
    case Op::cosh: return std::cosh(a);
    case Op::tanh: return std::tanh(a);
    case Op::abs: return std::abs(a);
    case Op::sign: return sign_of(a);
    case Op::floor: return std::floor(a);
    case Op::ceil: return std::ceil(a);
    case Op::round: return std::round(a);
    case Op::logical_not: return truth(a == 0, a, a);
    case Op::lookup: return entry(column->values, a);
    case Op::rank: return rank_in(column->values, a);
    case Op::power: return std::pow(a, b);
    case Op::atan2: return std::atan2(a, b);
    case Op::hypot: return std::hypot(a, b);
    case Op::min: return unless_undefined(std::min(a, b), a, b);
    case Op::max: return unless_undefined(std::max(a, b), a, b);
    case Op::mod: return modulo(a, b);
    case Op::less: return truth(a < b, a, b);
    case Op::less_equal: return truth(a <= b, a, b);
    case Op::equal: return truth(a == b, a, b);
    case Op::not_equal: return truth(a != b, a, b);
    case Op::logical_and: return a == 0 || b == 0 ? 0 : truth(true, a, b);
    case Op::logical_or: return std::abs(a) > 0 || std::abs(b) > 0 ? 1 : truth(false, a, b);
    case Op::select: return unless_undefined(a != 0 ? b : c, a, a);
    default: return not_a_number;
  }
}

}  // namespace saltus
