#pragma once

#include <saltus/core/curves/segment.hpp>
#include <vector>

namespace saltus {

/// The order of the lowest derivative that may break where one segment follows another.
enum class Change : std::uint8_t { jump = 0, kink = 1, smooth = 6 };

/// What a break becomes in the integral of the curve.
constexpr Change integrated(Change change) {
  return change == Change::smooth ? change : static_cast<Change>(static_cast<int>(change) + 1);
}

/// The past segments of one curve. Each holds from its start to the next one's.
class History {
 public:
  /// Keeps at least this much of the past.
  void keep(double duration) { kept_ = std::max(kept_, duration); }

  /// A segment replaces any that started at the same time or later.
  void append(const Time& start, const Segment& segment, Change change);

  std::size_t size() const { return pieces_.size(); }

  /// The piece that holds just after `time`, or the first.
  std::size_t find(const Time& time) const;
  const Time& start(std::size_t piece) const { return pieces_[piece].start; }
  Change change(std::size_t piece) const { return pieces_[piece].change; }

  /// Valid until the next `append`.
  Segment segment(std::size_t piece) const;

  double value_at(const Time& time) const { return segment(find(time)).value_at(time); }

 private:
  struct Entry {
    Time start;
    Segment segment;
    std::size_t first_term;
    Change change;
  };

  void forget_before(const Time& time);

  std::vector<Entry> pieces_;
  std::vector<double> terms_;
  double kept_ = 0;
};

}  // namespace saltus
