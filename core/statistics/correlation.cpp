#include <saltus/core/statistics/correlation.hpp>
#include <saltus/core/statistics/tally.hpp>

namespace saltus {

double autocorrelation(std::span<const double> series, std::size_t lag) {
  Tally all;
  for (const double value : series) all.add(value);
  const double mean = all.mean();
  double products = 0;
  for (std::size_t later = lag; later < series.size(); ++later) {
    products += (series[later - lag] - mean) * (series[later] - mean);
  }
  return products / (all.variance() * static_cast<double>(all.count() - 1));
}

}  // namespace saltus
