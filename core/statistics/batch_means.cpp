#include <saltus/core/random/arguments.hpp>
#include <saltus/core/statistics/batch_means.hpp>
#include <saltus/core/statistics/correlation.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace saltus {
namespace {

constexpr double most_batches = 256;
constexpr std::size_t fewest_groups = 16;

// Correlation is judged on many short batches, where it is strong and well measured. At 0.4 there
// it is about 0.07 between groups of eight, and 0.4 is over four standard errors from none.
constexpr std::size_t fewest_to_judge = 128;
constexpr double harmless_correlation = 0.4;

}  // namespace

void BatchMeans::add(Piece piece) {
  Arguments("batch means").at_least_zero("weight", piece.weight);
  if (piece.weight == 0) return;
  if (batch_weight_ == 0) batch_weight_ = piece.weight;
  make_room(piece.weight);
  while (unfinished_.weight() + piece.weight >= batch_weight_) {
    const double part = std::clamp(batch_weight_ - unfinished_.weight(), 0.0, piece.weight);
    unfinished_.add({.weight = part, .mean = piece.mean});
    means_.push_back(std::exchange(unfinished_, {}).mean());
    piece.weight -= part;
  }
  unfinished_.add(piece);
}

void BatchMeans::merge(BatchMeans other) {
  if (other.batch_weight_ == 0) return;
  if (other.batch_weight_ > batch_weight_) std::swap(*this, other);
  if (other.batch_weight_ == 0) return;
  make_room(other.weight());
  // The unfinished batch goes last, or it would shift the other run's batches across two each.
  const WeightedTally left_over = std::exchange(unfinished_, {});
  for (const double mean : other.means_) add({.weight = other.batch_weight_, .mean = mean});
  for (const auto& rest : {other.unfinished_, left_over}) add({rest.weight(), rest.mean()});
}

BatchEstimate BatchMeans::estimate(double confidence) const {
  const std::size_t group = std::clamp<std::size_t>(means_.size() / fewest_groups, 1, 8);
  Tally groups;
  for (std::size_t first = 0; first + group <= means_.size(); first += group) {
    const double* start = &means_[first];
    groups.add(std::accumulate(start, start + group, 0.0) / static_cast<double>(group));
  }
  WeightedTally all = unfinished_;
  for (const double mean : means_) all.add({.weight = batch_weight_, .mean = mean});

  // The groups give the spread; the mean also takes in what they leave over.
  const double grouped =
      static_cast<double>(groups.count()) * static_cast<double>(group) * batch_weight_;
  const double half_width =
      student_interval(groups, confidence).half_width * std::sqrt(grouped / all.weight());
  const double correlation = autocorrelation(means_);
  return {.interval = {all.mean(), half_width, all.mean() - half_width, all.mean() + half_width},
          .correlation = correlation,
          .correlated = means_.size() < fewest_to_judge || correlation > harmless_correlation};
}

double BatchMeans::weight() const {
  return static_cast<double>(means_.size()) * batch_weight_ + unfinished_.weight();
}

void BatchMeans::make_room(double extra_weight) {
  while (weight() + extra_weight > most_batches * batch_weight_) double_batches();
}

void BatchMeans::double_batches() {
  const std::size_t pairs = means_.size() / 2;
  if (means_.size() % 2 == 1) unfinished_.add({.weight = batch_weight_, .mean = means_.back()});
  for (std::size_t pair = 0; pair < pairs; ++pair) {
    means_[pair] = std::midpoint(means_[2 * pair], means_[2 * pair + 1]);
  }
  means_.resize(pairs);
  batch_weight_ *= 2;
}

}  // namespace saltus
