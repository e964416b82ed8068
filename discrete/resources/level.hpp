#pragma once

#include <saltus/core/kernel/kernel.hpp>

namespace saltus {

/// A level over the time since the warm-up. With no time observed, both are not a number.
struct LevelReport {
  double mean;
  double highest;  ///< A value that lasts no time does not count, unless it is the present one.
};

/// A count that is a curve of the model, and keeps its own time average at the least cost.
class Level {
 public:
  Level(const Kernel& kernel, Track& track) : track_(track), since_(kernel.now()) {}

  double value() const { return track_.constant; }

  [[gnu::always_inline]] void set(Kernel& kernel, double value) {
    const double now = kernel.now();
    const double old = std::exchange(track_.constant, value);
    const double lasted = now - std::exchange(since_, now);
    keep_scalar(since_);
    area_ += lasted * old;
    if (old > highest_ && lasted > 0) [[unlikely]] {
      highest_ = old;
    }
    if (track_.is_watched()) [[unlikely]] {
      publish(kernel);
    }
  }
  [[gnu::always_inline]] void add(Kernel& kernel, double change) { set(kernel, value() + change); }

  void reset(const Kernel& kernel) {
    since_ = kernel.now();
    area_ = highest_ = 0;
  }

  /// `duration` is the time since the start or the reset.
  LevelReport report(const Kernel& kernel, double duration) const {
    if (!(duration > 0)) return {not_a_number, not_a_number};
    return {(area_ + (kernel.now() - since_) * value()) / duration, std::max(highest_, value())};
  }

 private:
  [[gnu::noinline]] void publish(Kernel& kernel) { kernel.publish(track_, Change::jump); }

  Track& track_;
  double since_;
  double area_ = 0;
  double highest_ = 0;
};

/// The time that statistics have covered.
inline double observed_time(const Kernel& kernel) {
  return std::max(0.0, kernel.now() - (kernel.options().from + kernel.options().warmup));
}

}  // namespace saltus
