#include <saltus/core/experiments/sample.hpp>
#include <saltus/core/statistics/interval.hpp>

namespace saltus::experiments {

void Sample::add(double value) {
  if (is_paired_) {
    const double mean = (std::exchange(first_half_, value) + value) / 2;
    if (is_second_ && !std::isnan(mean)) pair_means_.add(mean);
    is_second_ = !is_second_;
  }
  if (std::isnan(value)) return;
  values_.add(value);
  is_binary_ &= value == 0 || value == 1;
}

Estimate Sample::estimate(std::string name) const {
  const double mean = values_.mean();
  const double half_width = student_interval(is_paired_ ? pair_means_ : values_).half_width;
  ConfidenceInterval bounds{.low = mean - half_width, .high = mean + half_width};
  if (is_binary_ && !is_paired_ && values_.count() > 1) {
    bounds = wilson_interval({static_cast<std::int64_t>(values_.sum()), values_.count()});
  }
  return {std::move(name),
          mean,
          values_.stdev(),
          half_width,
          bounds.low,
          bounds.high,
          static_cast<std::uint64_t>(values_.count())};
}

}  // namespace saltus::experiments
