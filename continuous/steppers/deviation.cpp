#include <cmath>
#include <numbers>
#include <saltus/continuous/steppers/deviation.hpp>

namespace saltus {

Deviation::Deviation(std::size_t size, std::size_t degree) : state_(size), nodes_(degree - 1) {
  const std::size_t count = nodes_.size();
  for (std::size_t j = 0; j < count; ++j) {  // Chebyshev's points keep high degrees stable.
    const double angle = std::numbers::pi * static_cast<double>(j + 1) / static_cast<double>(count);
    nodes_[j] = (1 - std::cos(angle)) / 2;
  }
  for (std::size_t level = 1; level < count; ++level) {
    for (std::size_t j = count - 1; j >= level; --j) {
      inverse_gaps_.push_back(1 / (nodes_[j] - nodes_[j - level]));
    }
  }
}

// The deviation has a double root at zero; what is left after dividing it out is interpolated.
void Deviation::sample(std::size_t node, const double* deviation, std::span<double> terms) const {
  const double scale = 1 / (nodes_[node] * nodes_[node]);
  const std::size_t stride = nodes_.size() + 2;
  for (std::size_t i = 0; i < state_.size(); ++i) {
    terms[i * stride + 2 + node] = scale * deviation[i];
  }
}

// Newton's divided differences, then their expansion in powers (Björck and Pereyra).
void Deviation::fit(double covered, std::span<double> terms) const {
  const std::size_t count = nodes_.size();
  for (std::size_t i = 0; i < state_.size(); ++i) {
    double* row = &terms[i * (count + 2)];
    row[1] = covered * slope_[i];
    double* values = row + 2;
    const double* inverse_gap = inverse_gaps_.data();
    for (std::size_t level = 1; level < count; ++level) {
      for (std::size_t j = count - 1; j >= level; --j) {
        values[j] = (values[j] - values[j - 1]) * *inverse_gap++;
      }
    }
    for (std::size_t level = count; level-- > 0;) {
      for (std::size_t j = level; j + 1 < count; ++j) values[j] -= nodes_[level] * values[j + 1];
    }
  }
}

}  // namespace saltus
