#include <fmt/core.h>

#include <saltus/core/sweeps/grid.hpp>

namespace saltus {
namespace {

/// The power of ten that makes both numbers whole; 1 if there is none.
double decimal_scale(double first, double step) {
  double scale = 1;
  for (int digits = 0; digits <= 22; ++digits, scale *= 10) {
    const auto is_whole = [&](double x) { return std::round(x * scale) / scale == x; };
    if (is_whole(first) && is_whole(step)) return scale;
  }
  return 1;
}

void check(const Axis& axis) {
  if (axis.values.empty()) throw ModelError(fmt::format("'{}' has no values to take", axis.name));
  std::vector<double> sorted = axis.values;
  if (std::ranges::any_of(sorted, [](double value) { return std::isnan(value); })) {
    throw ModelError(fmt::format("a value of '{}' is not a number", axis.name));
  }
  std::ranges::sort(sorted);
  if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
    throw ModelError(fmt::format("'{}' takes the value {} twice", axis.name, *twice));
  }
}

}  // namespace

std::vector<double> steps(double first, double last, double step) {
  const auto refuse = [&](std::string_view cause) {
    throw ModelError(fmt::format("steps of {} from {} to {} {}", step, first, last, cause));
  };
  const double gaps = (last - first) / step;
  if (!std::isfinite(step) || !std::isfinite(gaps) || gaps < 0) refuse("never arrive");
  if (gaps >= most_sweep_cells) refuse(fmt::format("are more than {} values", most_sweep_cells));
  const double scale = decimal_scale(first, step);
  const auto scaled = [&](double x) { return scale > 1 ? std::round(x * scale) : x; };
  std::vector<double> values(static_cast<std::size_t>(std::round(gaps)) + 1);
  for (std::size_t k = 0; k < values.size(); ++k) {
    values[k] = (scaled(first) + static_cast<double>(k) * scaled(step)) / scale;
  }
  values.front() = first;
  const double overshoot = (values.back() - last) / step;
  if (std::abs(overshoot) < 1e-9) values.back() = last;
  if (overshoot >= 1e-9) values.pop_back();
  return values;
}

std::size_t sweeps::count_cells(const std::vector<Axis>& axes) {
  if (axes.empty()) throw ModelError("a sweep needs a parameter to vary");
  double count = 1;
  for (const Axis& axis : axes) {
    if (std::ranges::count(axes, axis.name, &Axis::name) > 1) {
      throw ModelError(fmt::format("'{}' is varied twice; list its values together", axis.name));
    }
    check(axis);
    count *= static_cast<double>(axis.values.size());
  }
  if (count > most_sweep_cells) {
    throw ModelError(
        fmt::format("the sweep has {} cells; the most is {}", count, most_sweep_cells));
  }
  return static_cast<std::size_t>(count);
}

std::vector<double> sweeps::point_of(const std::vector<Axis>& axes, std::size_t cell) {
  std::vector<double> point(axes.size());
  for (std::size_t k = axes.size(); k-- > 0;) {
    point[k] = axes[k].values[cell % axes[k].values.size()];
    cell /= axes[k].values.size();
  }
  return point;
}

std::size_t sweeps::cell_at(const std::vector<Axis>& axes, const std::vector<double>& point) {
  if (point.size() != axes.size()) {
    throw ModelError(fmt::format("a cell of this sweep is named by {} values, not by {}",
                                 axes.size(), point.size()));
  }
  std::size_t cell = 0;
  for (std::size_t k = 0; k < axes.size(); ++k) {
    const std::vector<double>& values = axes[k].values;
    const auto place = std::ranges::find(values, point[k]);
    if (place == values.end()) {
      throw ModelError(fmt::format("no cell of the sweep has '{}' = {}", axes[k].name, point[k]));
    }
    cell = cell * values.size() + static_cast<std::size_t>(place - values.begin());
  }
  return cell;
}

}  // namespace saltus
