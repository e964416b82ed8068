#include <fmt/core.h>

#include <cmath>
#include <saltus/core/errors.hpp>
#include <saltus/core/expression/table.hpp>

namespace saltus {

Table::Table(const std::string& name, std::vector<double> x, std::vector<double> y, Options options)
    : options_(options) {
  if (x.size() != y.size() || x.size() < 2) {
    throw ModelError(fmt::format(
        "table '{}' has {} x and {} y values; it needs as many of each, and at least two", name,
        x.size(), y.size()));
  }
  std::vector<double> slopes(x.size());
  for (std::size_t row = 0; row < x.size(); ++row) {
    if (!std::isfinite(x[row]) || !std::isfinite(y[row]) || (row > 0 && x[row] <= x[row - 1])) {
      throw ModelError(
          fmt::format("table '{}' has ({}, {}) in row {}; values must be finite, and "
                      "x must rise",
                      name, x[row], y[row], row + 1));
    }
    if (row > 0) slopes[row - 1] = (y[row] - y[row - 1]) / (x[row] - x[row - 1]);
  }
  x_ = std::make_shared<Column>(name, std::move(x));
  y_ = std::make_shared<Column>(name, std::move(y));
  slopes_ = std::make_shared<Column>(name, std::move(slopes));
}

Expr Table::operator()(const Expr& x) const {
  const double first = x_->values.front();
  const double last = x_->values.back();
  const bool repeats = options_.outside == Outside::repeat;
  const Expr place = repeats ? first + mod(x - first, last - first) : x;
  // Round-off may leave a repeated place a hair before the first row.
  const Expr row = repeats ? max(rank(x_, place), 0.0) : rank(x_, place);
  Expr value = lookup(y_, row);
  if (options_.between == Between::linear) {
    value = value + lookup(slopes_, row) * (place - lookup(x_, row));
  }
  if (repeats) return value;
  if (options_.outside == Outside::hold) return select(row < 0, y_->values.front(), value);
  return select(x <= last, value, lookup(y_, row + 1));
}

}  // namespace saltus
