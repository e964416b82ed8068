#pragma once

#include <saltus/core/event_lists/event_list.hpp>
#include <saltus/core/experiments/experiment.hpp>

namespace saltus {

/// What one run asked of its event list, in order.
struct Bookings {
  enum class Verb : std::uint8_t { book, cancel, pop };
  struct Step {
    Verb verb;
    event_lists::Notice notice;
  };

  std::vector<Step> steps;
  /// `stopped` also if the record was full before the run's end.
  Status status = Status::finished;
  std::optional<RunError> error;
  double time = 0;  ///< At which the record ends.

  std::size_t count(Verb verb) const;
  /// The entries that a pop finds on the list.
  double mean_pending() const;
};

struct Recording {
  std::size_t most_steps = 1'000'000;
  double budget = 10;                             ///< CPU seconds.
  std::function<bool(const Progress&)> progress;  ///< False interrupts.
};

/// Of the experiment's first replication, by next event.
Bookings record_bookings(const Model& model, Experiment experiment,
                         const Recording& recording = {});

}  // namespace saltus
