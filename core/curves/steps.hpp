#pragma once

#include <saltus/core/kernel/component.hpp>
#include <saltus/core/kernel/track.hpp>
#include <span>
#include <vector>

namespace saltus {

/// What some steady tracks went through in their writer's inner loop, while all others held still.
struct Steps {
  static constexpr std::size_t most_tracks = 32;

  /// Calls `visit` with the time of the first step, and of each later one that changes an input.
  /// Before that it puts the inputs that took part into their places in `values`. The inputs
  /// differ.
  template <class Visit>
  void for_each_change(std::span<Track* const> inputs, double* values, const Visit& visit) const {
    std::array<std::size_t, most_tracks> columns;
    std::array<double*, most_tracks> places;
    std::size_t count = 0;
    for (std::size_t column = 0; column < tracks.size(); ++column) {
      const auto input = std::find(inputs.begin(), inputs.end(), tracks[column]);
      if (input == inputs.end()) continue;
      columns[count] = column;
      places[count++] = values + (input - inputs.begin());
    }
    for (std::size_t step = 0; step < times.size(); ++step) {
      bool has_changed = step == 0;
      for (std::size_t i = 0; i < count; ++i) {
        const double value = rows[step * tracks.size() + columns[i]];
        has_changed |= value != *places[i];
        *places[i] = value;
      }
      if (has_changed) visit(times[step]);
    }
  }

  std::span<Track* const> tracks;
  std::span<const Time> times;  ///< The clock is at the last.
  const double* rows;           ///< The tracks' values after each step.
};

/// An observer that can catch up on many steps at once, and so need not interrupt an inner loop.
class StepReader {
 public:
  /// How long it can wait to hear of a step.
  enum class Patience : std::uint8_t { none, until_the_run_is_read, until_the_loop_ends };

  virtual Patience patience() const = 0;

  /// Stands for a `predict` after each step.
  virtual void read(Kernel& kernel, const Steps& steps) = 0;

 protected:
  ~StepReader() = default;
};

}  // namespace saltus
