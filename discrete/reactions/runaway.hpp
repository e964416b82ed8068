#pragma once

#include <bit>
#include <cstdint>
#include <saltus/core/time.hpp>
#include <utility>

namespace saltus::reactions {

/// Tells from the pace of exact jumps that they will not reach the end of the run.
class Runaway {
 public:
  static constexpr std::size_t jumps_in_a_lap = 16'384;

  enum class Verdict : std::uint8_t {
    none,
    outruns_the_clock,  ///< For a million jumps, the gaps have been too short to move it.
    blows_up,           ///< Their number, now over 30 million, doubles in ever shorter times.
    grows_without_end   ///< Their number, now over a billion, doubles at a steady beat.
  };

  explicit Runaway(double start) : start_{start}, last_lap_(start_), last_doubling_(start_) {}

  /// To be told when each lap ends.
  Verdict after_lap(const Time& time) {
    const double gap = (time - std::exchange(last_lap_, time)) / jumps_in_a_lap;
    stalled_laps_ = gap <= epsilon * (time - start_) ? stalled_laps_ + 1 : 0;
    if (stalled_laps_ >= most_stalled_laps) return Verdict::outruns_the_clock;
    if (!std::has_single_bit(++laps_)) return Verdict::none;

    // At a steady rate, each doubling would take twice as long as the last.
    const double taken = time - std::exchange(last_doubling_, time);
    const double before = std::exchange(doubling_time_, taken);
    quick_doublings_ = taken <= 1.05 * before ? quick_doublings_ + 1 : 0;
    hastening_doublings_ = taken <= 0.8 * before ? hastening_doublings_ + 1 : 0;
    if (laps_ >= most_hastening_laps && hastening_doublings_ >= 8) return Verdict::blows_up;
    return laps_ >= most_growing_laps && quick_doublings_ >= 3 ? Verdict::grows_without_end
                                                               : Verdict::none;
  }

 private:
  static constexpr int most_stalled_laps = 64;
  static constexpr std::uint64_t most_hastening_laps = 2048;
  static constexpr std::uint64_t most_growing_laps = 65'536;

  Time start_, last_lap_, last_doubling_;
  double doubling_time_ = 0;
  std::uint64_t laps_ = 0;
  int stalled_laps_ = 0;
  int quick_doublings_ = 0;
  int hastening_doublings_ = 0;
};

}  // namespace saltus::reactions
