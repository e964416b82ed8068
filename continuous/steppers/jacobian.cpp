#include <algorithm>
#include <cmath>
#include <numeric>
#include <saltus/continuous/steppers/jacobian.hpp>

namespace saltus {
namespace {

/// Visits the columns of a row: those that it reads, and its own.
template <class Visit>
void for_each_column(const Sparsity& sparsity, std::size_t size, std::uint32_t row, Visit visit) {
  if (sparsity.empty()) {
    for (std::uint32_t column = 0; column < size; ++column) visit(column);
    return;
  }
  visit(row);
  for (const std::uint32_t column : sparsity[row]) {
    if (column != row) visit(column);
  }
}

/// Half the digits of the state or of its coming change, but enough to show in the rates.
double nudge(double value, double change, Tolerance tolerance) {
  const double size = std::max(1.5e-8 * std::abs(value), 1.5e-8 * std::abs(change));
  return std::max({size, 0.01 * tolerance.absolute, 1e-150});
}

}  // namespace

Jacobian::Jacobian(std::size_t size, const Sparsity& sparsity)
    : starts_(size + 1), state_(size), moved_rates_(size) {
  lay_out(sparsity);
  colour(sparsity);
}

void Jacobian::lay_out(const Sparsity& sparsity) {
  for (std::uint32_t row = 0; row < size(); ++row) {
    for_each_column(sparsity, size(), row, [&](std::size_t column) { ++starts_[column + 1]; });
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  rows_.resize(starts_.back());
  values_.resize(starts_.back());
  auto next = starts_;
  for (std::uint32_t row = 0; row < size(); ++row) {
    for_each_column(sparsity, size(), row, [&](std::size_t j) { rows_[next[j]++] = row; });
  }
}

// Each column joins the first group that has no column in any of its rows.
void Jacobian::colour(const Sparsity& sparsity) {
  const bool has_full_row =
      sparsity.empty() || std::any_of(sparsity.begin(), sparsity.end(),
                                      [&](const auto& reads) { return reads.size() == size(); });
  std::vector<std::size_t> group_of(size());
  std::vector<std::size_t> barred_for(size(), size());
  for (std::uint32_t column = 0; column < size(); ++column) {
    std::size_t group = has_full_row ? column : 0;
    for (std::size_t entry = starts_[column]; !has_full_row && entry < starts_[column + 1];
         ++entry) {
      for_each_column(sparsity, size(), rows_[entry], [&](std::size_t other) {
        if (other < column) barred_for[group_of[other]] = column;
      });
    }
    while (barred_for[group] == column) ++group;
    if (group == groups_.size()) groups_.emplace_back();
    groups_[group].push_back(column);
    group_of[column] = group;
  }
}

void Jacobian::evaluate(OdeSystem& system, const StepRequest& request,
                        std::span<const double> rates, double length) {
  const auto& start = request.state;
  std::copy(start.begin(), start.end(), state_.begin());
  for (const auto& group : groups_) {
    pending_ = group;
    // A state at the edge of a rate's domain can be moved only one way.
    for (const double direction : {1.0, -1.0}) {
      for (const std::uint32_t j : pending_) {
        state_[j] += direction * nudge(start[j], length * rates[j], request.tolerance);
      }
      system.rates(0, state_, moved_rates_);
      std::erase_if(pending_, [&](std::uint32_t j) {
        const double change = state_[j] - start[j];
        state_[j] = start[j];
        return difference(j, change, rates);
      });
      if (pending_.empty()) break;
    }
  }
}

// An entry that cannot be found is left at zero, which only slows Newton's method.
bool Jacobian::difference(std::size_t column, double change, std::span<const double> rates) {
  bool complete = true;
  for (std::size_t entry = starts_[column]; entry < starts_[column + 1]; ++entry) {
    const double slope = (moved_rates_[rows_[entry]] - rates[rows_[entry]]) / change;
    complete = complete && std::isfinite(slope);
    values_[entry] = std::isfinite(slope) ? slope : 0;
  }
  return complete;
}

}  // namespace saltus
