#pragma once

#include <saltus/continuous/steppers/stepper.hpp>

namespace saltus {

/// A system's Jacobian by finite differences, stored by compressed columns with a full diagonal.
/// Columns that share no row are found together, so a band costs its width in evaluations.
class Jacobian {
 public:
  Jacobian(std::size_t size, const Sparsity& sparsity);

  /// `rates` are those at the request's state, and `length` is that of the coming step.
  void evaluate(OdeSystem& system, const StepRequest& request, std::span<const double> rates,
                double length);

  std::size_t size() const { return state_.size(); }

  /// Column j has the entries from starts()[j] up to starts()[j + 1], in rising rows.
  std::span<const std::size_t> starts() const { return starts_; }
  std::span<const std::uint32_t> rows() const { return rows_; }
  std::span<const double> values() const { return values_; }

 private:
  void lay_out(const Sparsity& sparsity);
  void colour(const Sparsity& sparsity);
  bool difference(std::size_t column, double change, std::span<const double> rates);

  std::vector<std::size_t> starts_;
  std::vector<std::uint32_t> rows_;
  std::vector<double> values_;
  std::vector<std::vector<std::uint32_t>> groups_;
  std::vector<double> state_, moved_rates_;
  std::vector<std::uint32_t> pending_;
};

}  // namespace saltus
