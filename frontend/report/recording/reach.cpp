#include <saltus/core/expression/operations.hpp>
#include <saltus/frontend/report/recording/reach.hpp>

namespace saltus::page {
namespace {

Reach entries_of(const Column& column, const Reach& index) {
  const auto last = static_cast<double>(column.values.size()) - 1;
  if (!(index.high >= 0 && index.low <= last)) return not_a_number;
  const auto at = [&](double place) {
    return column.values.begin() +
           static_cast<std::ptrdiff_t>(std::clamp(std::round(place), 0.0, last));
  };
  const auto [low, high] = std::minmax_element(at(index.low), at(index.high) + 1);
  return {*low, *high};
}

}  // namespace

Reach apply_function(Op op, const Reach& a, const Reach& b, const Reach& c, const Column* column) {
  const auto exact = [&](double x, double y = 0) {
    return saltus::apply_function(op, x, y, 0, column);
  };
  switch (a.empty() ? Op::constant : op) {
    case Op::sign:
    case Op::floor:
    case Op::ceil:
    case Op::round:
    case Op::rank: return {exact(a.low), exact(a.high)};
    case Op::lookup: return entries_of(*column, a);
    case Op::less:
    case Op::less_equal: return {exact(a.high, b.low), exact(a.low, b.high)};
    // Curves are equal for an instant at most, which is not drawn.
    case Op::equal:
    case Op::not_equal:
      if (a.low < a.high || b.low < b.high) return op == Op::equal ? 0.0 : 1.0;
      break;
    case Op::logical_and:
      if (a.magnitude() == 0 || b.magnitude() == 0) return 0.0;
      break;
    case Op::logical_or:
      if (!a.contains(0) || !b.contains(0)) return 1.0;
      break;
    case Op::mod:
      if (const Interval turns = a / b; std::floor(turns.low) == std::floor(turns.high)) {
        return a - b * std::floor(turns.low);
      }
      return {std::min(b.low, 0.0), std::max(b.high, 0.0)};
    default: break;
  }
  return saltus::apply_function(op, a, b, c, column);
}

}  // namespace saltus::page
