#include <algorithm>
#include <saltus/core/curves/history.hpp>

namespace saltus {

void History::append(const Time& start, const Segment& segment, Change change) {
  while (!pieces_.empty() && pieces_.back().start >= start) {
    change = std::min(change, pieces_.back().change);
    terms_.resize(pieces_.back().first_term);
    pieces_.pop_back();
  }
  if (pieces_.size() == pieces_.capacity() && !pieces_.empty()) forget_before(start + -kept_);
  pieces_.push_back({start, segment, terms_.size(), change});
  terms_.insert(terms_.end(), segment.terms, segment.terms + segment.count);
}

// Dropping only when half is old makes the cost constant for each piece.
void History::forget_before(const Time& time) {
  const std::size_t needed = find(time);
  if (needed <= pieces_.size() / 2) return;
  const std::size_t old = needed - 1;
  const std::size_t old_terms = pieces_[old].first_term;
  pieces_.erase(pieces_.begin(), pieces_.begin() + static_cast<std::ptrdiff_t>(old));
  terms_.erase(terms_.begin(), terms_.begin() + static_cast<std::ptrdiff_t>(old_terms));
  for (Entry& piece : pieces_) piece.first_term -= old_terms;
}

std::size_t History::find(const Time& time) const {
  const auto later = std::partition_point(pieces_.begin() + 1, pieces_.end(),
                                          [&](const Entry& piece) { return piece.start <= time; });
  return static_cast<std::size_t>(later - pieces_.begin()) - 1;
}

Segment History::segment(std::size_t piece) const {
  Segment segment = pieces_[piece].segment;
  segment.terms = terms_.data() + pieces_[piece].first_term;
  return segment;
}

}  // namespace saltus
