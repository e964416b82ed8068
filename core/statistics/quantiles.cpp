#include <saltus/core/statistics/quantiles.hpp>
#include <saltus/core/statistics/tally.hpp>

#include <boost/sort/pdqsort/pdqsort.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace saltus {
namespace {

constexpr std::size_t most_exact = 1024;
constexpr std::size_t most_marks = 4096;
constexpr double first_tolerance = 0.005;

/// Shares of the weight that differ by less than this differ by rounding only.
constexpr double rounding = 1e-13;

}  // namespace

void Quantiles::merge(const Quantiles& other) {
  if (&other == this) return merge(Quantiles(other));
  spoiled_ |= other.spoiled_;
  tolerance_ = std::max(tolerance_, other.tolerance_);
  absorb(other.marks_);
  for (const auto& [value, weight] : other.pending_) add(value, weight);
}

double Quantiles::quantile(double p) const { return settled().look_up(p); }

std::vector<double> Quantiles::quantiles(std::span<const double> shares) const {
  const Quantiles all = settled();
  std::vector<double> values;
  values.reserve(shares.size());
  for (const double p : shares) values.push_back(all.look_up(p));
  return values;
}

double Quantiles::rank_error(double p) const {
  Arguments("quantile").probability("p", p);
  return settled().tolerance_ * std::sqrt(p * (1 - p));
}

Quantiles Quantiles::settled() const {
  Quantiles copy = *this;
  copy.settle();
  return copy;
}

void Quantiles::settle() {
  spoiled_ |= std::erase_if(pending_, [](Observation seen) { return std::isnan(seen.value); }) > 0;
  boost::sort::pdqsort_branchless(
      pending_.begin(), pending_.end(),
      [](const Observation& a, const Observation& b) { return a.value < b.value; });
  std::array<Mark, most_pending> exact;
  std::size_t count = 0;
  double total = 0;
  for (const auto& [value, weight] : pending_) {
    if (count == 0 || exact[count - 1].value != value) exact[count++] = {value, total, total};
    total += weight;
    exact[count - 1].through = total;
  }
  pending_.clear();
  absorb({exact.data(), count});
}

/// Each side bounds a value's rank by its own marks on either side of it, and the bounds add.
/// The merge runs from the top down, in place.
void Quantiles::absorb(std::span<const Mark> others) {
  if (others.empty()) return;
  std::size_t mine = marks_.size();
  std::size_t theirs = others.size();
  double my_below = marks_.empty() ? 0 : marks_.back().through;
  double their_below = others.back().through;
  std::size_t free = mine + theirs;
  marks_.reserve(free);  // exactly: a series keeps one of these for each cell
  marks_.resize(free);

  constexpr Mark none = {not_observed, 0, 0};
  while (mine + theirs > 0) {
    const Mark my = mine > 0 ? marks_[mine - 1] : none;
    const Mark their = theirs > 0 ? others[theirs - 1] : none;
    const bool take_mine = theirs == 0 || my.value >= their.value;
    const bool take_theirs = mine == 0 || their.value >= my.value;
    my_below = take_mine ? my.below : my_below;
    their_below = take_theirs ? their.below : their_below;
    marks_[--free] = {take_mine ? my.value : their.value, my_below + their_below,
                      my.through + their.through};
    mine -= static_cast<std::size_t>(take_mine);
    theirs -= static_cast<std::size_t>(take_theirs);
  }
  marks_.erase(marks_.begin(), marks_.begin() + static_cast<std::ptrdiff_t>(free));

  if (marks_.size() <= most_exact) return;
  tolerance_ = std::max(tolerance_, first_tolerance);
  for (thin_out(); marks_.size() > most_marks; thin_out()) tolerance_ *= 2;
}

/// Drops a mark if the share between its neighbours is at most tolerance * sqrt(under * over).
/// That limit is concave, so a merge of summaries that meet it meets it too.
void Quantiles::thin_out() {
  const double scale = 1 / marks_.back().through;
  std::size_t last_kept = 0;
  for (std::size_t index = 1; index + 1 < marks_.size(); ++index) {
    const double under = marks_[last_kept].through * scale;
    const double next = marks_[index + 1].below * scale;
    const double gap = next - under;
    if (gap > rounding && gap * gap > tolerance_ * tolerance_ * under * (1 - next)) {
      marks_[++last_kept] = marks_[index];
    }
  }
  marks_[++last_kept] = marks_.back();
  marks_.resize(last_kept + 1);
}

double Quantiles::look_up(double p) const {
  Arguments("quantile").probability("p", p);
  if (marks_.empty() || spoiled_) return not_observed;
  if (p == 0) return marks_.front().value;
  if (p == 1) return marks_.back().value;

  // A mark answers for the ranks that it surely holds, or else for the middle of its bounds.
  const auto start = [](const Mark& mark) {
    return std::min(mark.below, (mark.below + mark.through) / 2);
  };
  const auto end = [](const Mark& mark) {
    return std::max(mark.through, (mark.below + mark.through) / 2);
  };
  const double rank = p * marks_.back().through;
  const double slack = rounding * rank;
  const auto upper = std::partition_point(marks_.begin(), marks_.end() - 1, [&](const Mark& mark) {
    return end(mark) <= rank + slack;
  });
  if (upper == marks_.begin() || start(*upper) < rank - slack) return upper->value;

  const Mark& lower = *(upper - 1);
  if (std::isinf(lower.value)) return lower.value;
  if (std::isinf(upper->value)) return upper->value;
  const double gap = start(*upper) - end(lower);
  const double along = gap > 2 * slack ? std::clamp((rank - end(lower)) / gap, 0.0, 1.0) : 0.5;
  return std::lerp(lower.value, upper->value, along);
}

}  // namespace saltus
