#include <saltus/core/comparison/stopwatch.hpp>
#include <saltus/core/event_lists/bookings.hpp>
#include <set>

namespace saltus {
namespace {

using event_lists::Notice;
using Verb = Bookings::Verb;

/// A trace gives times, and no identities. But to an event list, entries of one time are alike.
class Recorder {
 public:
  explicit Recorder(Bookings& bookings) : bookings_(bookings) {}

  void add(const TraceRecord& record) {
    bookings_.time = record.now;
    if (record.verb == TraceRecord::Verb::book) {
      bookings_.steps.push_back({Verb::book, *pending_.insert({record.due, serial_++}).first});
      return;
    }
    const auto place = pending_.lower_bound({record.due, 0});
    // What joins the present instant is never booked.
    if (place == pending_.end() || place->time != record.due) return;
    const bool pops = record.verb == TraceRecord::Verb::fire && place == pending_.begin();
    bookings_.steps.push_back({pops ? Verb::pop : Verb::cancel, *place});
    pending_.erase(place);
  }

 private:
  Bookings& bookings_;
  std::set<Notice> pending_;
  std::uint64_t serial_ = 0;
};

}  // namespace

std::size_t Bookings::count(Verb verb) const {
  return static_cast<std::size_t>(std::ranges::count(steps, verb, &Step::verb));
}

double Bookings::mean_pending() const {
  Tally found;
  double pending = 0;
  for (const Step& step : steps) {
    if (step.verb == Verb::pop) found.add(pending);
    pending += step.verb == Verb::book ? 1 : -1;
  }
  return found.mean();
}

Bookings record_bookings(const Model& model, Experiment experiment, const Recording& recording) {
  experiment = {.options = experiment.options, .until = experiment.until, .keeps_tables = false};
  experiment.options.slice = 0;

  Bookings bookings;
  Recorder recorder(bookings);
  const Stopwatch spent;
  bool is_full = false;
  Listener listener;
  listener.before_first = [&](Simulation& simulation) {
    simulation.trace([&](const TraceRecord& record) {
      is_full |= bookings.steps.size() >= recording.most_steps;
      if (is_full) return simulation.stop();
      recorder.add(record);
    });
  };
  listener.progress = [&](const Progress& progress) {
    is_full |= spent.seconds() > recording.budget;
    return !is_full && (!recording.progress || recording.progress(progress));
  };
  const Results results = run_experiment(model, experiment, listener);
  bookings.status = is_full ? Status::stopped : results.status;
  if (is_full) return bookings;
  bookings.error = results.error;
  bookings.time = results.time;
  return bookings;
}

}  // namespace saltus
