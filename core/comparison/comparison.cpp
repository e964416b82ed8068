#include <fmt/core.h>

#include <saltus/core/comparison/stopwatch.hpp>
#include <saltus/core/comparison/trial.hpp>

namespace saltus {
namespace {

using comparison::Trial;

constexpr double usual_budget = 20;
constexpr double next_events_share = 0.2;  ///< Of the budget.
constexpr std::size_t most_stand_ins = 12;
constexpr int usual_decades = 4, most_decades = 8;

/// The double nearest to `digit` times a power of ten, so that it prints as it would be typed.
double decimal(int digit, int exponent) {
  return std::strtod(fmt::format("{}e{}", digit, exponent).c_str(), nullptr);
}

void require_positive(const char* name, double value) {
  if (!(value > 0)) throw ModelError(fmt::format("'{}' is {}; it must be above 0", name, value));
}

class Comparer {
 public:
  Comparer(const Model& model, Experiment experiment, const Slicing& slicing)
      : model_(model),
        slicing_(slicing),
        budget_(slicing.budget.value_or(slicing.slices.empty() ? usual_budget : infinity)),
        result_{.experiment = std::move(experiment), .accuracy = slicing.accuracy} {
    require_positive("accuracy", slicing.accuracy);
    require_positive("budget", budget_);
    for (const double slice : slicing.slices) {
      require_positive("slice", slice);
      checked(with_slice(slice).options);
    }
    trim_experiment();
    result_.is_random = !model.program(false)->symbols.stream_keys.empty();
  }

  Comparison run() && {
    run_next_event();
    if (!exact_->is_whole()) {
      result_.status = exact_->results().status;
    } else if (slicing_.slices.empty()) {
      pick_slices();
    } else {
      std::vector<double> slices = slicing_.slices;
      std::ranges::sort(slices, std::greater());
      slices.erase(std::unique(slices.begin(), slices.end()), slices.end());
      for (const double slice : slices) {
        if (!is_interrupted()) add(slice);
      }
    }
    std::ranges::sort(std::span(result_.rows).subspan(1), std::greater(), &Comparison::Row::slice);
    return std::move(result_);
  }

 private:
  bool is_interrupted() const { return result_.status == Status::interrupted; }
  double from() const { return result_.experiment.options.from; }

  void trim_experiment() {
    Experiment& experiment = result_.experiment;
    result_.has_own_reports = !experiment.reports.empty();
    for (Recorded& column : std::exchange(experiment.columns, {})) {
      if (result_.has_own_reports || experiment.reports.size() == most_stand_ins) break;
      experiment.reports.push_back({std::move(column.name), column.value});
    }
    experiment.intervals.reset();
    experiment.gap.reset();
    experiment.keeps_tables = false;
    experiment.options.slice = 0;
    // Only the calling thread shows its clock, by which an endless run is known.
    if (experiment.threads == 0 || experiment.until == infinity) experiment.threads = 1;
  }

  Experiment with_slice(double slice) const {
    Experiment experiment = result_.experiment;
    experiment.options.slice = slice;
    return experiment;
  }

  /// Gives up once `seconds` have been spent in all, or the clock has passed `overdue`.
  Trial::Limit limit(double slice, double seconds, double overdue = infinity) {
    return [this, slice, seconds, overdue](const Progress& progress) -> std::string {
      if (is_interrupted() || (slicing_.progress && !slicing_.progress(slice, progress))) {
        result_.status = Status::interrupted;
        return "interrupted";
      }
      if (progress.time > overdue) {
        return fmt::format("it does not end: it was still going at t = {:.3g}", overdue);
      }
      if (spent_.seconds() <= seconds) return {};
      return fmt::format("it needs more than the budget of {:g} CPU seconds", budget_);
    };
  }

  void run_next_event() {
    exact_.emplace(model_, result_.experiment, limit(0, next_events_share * budget_));
    if (exact_->results().status == Status::interrupted && !is_interrupted()) {
      shorten_to_half_of(exact_->results());
      exact_.emplace(model_, result_.experiment, limit(0, infinity));
    }
    result_.rows.push_back(exact_->against(*exact_, !result_.has_own_reports));
  }

  void shorten_to_half_of(const Results& done) {
    Experiment& experiment = result_.experiment;
    result_.is_shortened = true;
    // An even number keeps antithetic pairs whole.
    experiment.replications = std::max<std::uint64_t>(done.completed / 4 * 2, 1);
    if (done.completed > 0) return;
    experiment.until = from();
    if (const double half = (done.time - from()) / 2; half > 0) {
      const int exponent = static_cast<int>(std::floor(std::log10(half)));
      experiment.until += decimal(static_cast<int>(half / decimal(1, exponent)), exponent);
    }
  }

  /// Without an end time, a sliced run that has missed its `stop` would go on for ever. Each event
  /// may rightly be a tick late.
  double overdue(double slice) const {
    if (result_.experiment.until < infinity) return infinity;
    const Results& exact = exact_->results();
    const double firings =
        static_cast<double>(exact.work.firings) / static_cast<double>(exact.completed);
    return from() + 10 * (exact_->latest_end() - from() + slice * (firings + 100));
  }

  const Comparison::Row& add(double slice) {
    const Trial trial(model_, with_slice(slice), limit(slice, budget_, overdue(slice)));
    return result_.rows.emplace_back(trial.against(*exact_, !result_.has_own_reports));
  }

  bool can_afford(double seconds) const {
    return !is_interrupted() && 3 * seconds < budget_ - spent_.seconds();
  }

  /// Powers of ten, from ten ticks or more down to one past the first that is accurate.
  void pick_slices() {
    const double span = exact_->results().time - from();
    if (!(span > 0)) {
      add(1);
      return;
    }
    const int first = static_cast<int>(std::floor(std::log10(span))) - 1;
    double seconds = 0;
    double forecast = 0;
    for (int decade = 0; decade < most_decades && can_afford(forecast); ++decade) {
      const double slice = decimal(1, first - decade);
      if (!(from() + slice / 16 > from())) break;  // The clock cannot resolve it.
      const bool is_settled = result_.first_accurate() != nullptr;
      const bool is_judged = !std::isnan(result_.next_event().error);
      if (decade >= usual_decades && (is_settled || !is_judged)) {
        if (!is_judged || result_.first_accurate() != &result_.rows.back()) break;
        if (!can_afford(10 * forecast)) break;
      }
      // Part of the cost is in the events, and the rest grows tenfold with the ticks.
      const double before = std::exchange(seconds, add(slice).seconds);
      forecast = decade == 0 ? seconds : seconds + 10 * std::max(seconds - before, 0.0);
    }
    narrow_down(first);
  }

  /// Tries five and two times the first accurate slice, lest its cost be overstated tenfold.
  void narrow_down(int first_exponent) {
    const Comparison::Row* accurate = result_.first_accurate();
    if (accurate == nullptr) return;
    const double seconds = accurate->seconds;
    const int exponent = static_cast<int>(std::round(std::log10(accurate->slice)));
    if (exponent == first_exponent) return;
    for (const int digit : {5, 2}) {
      if (!can_afford(seconds) || add(decimal(digit, exponent)).error <= result_.accuracy) return;
    }
  }

  const Model& model_;
  const Slicing& slicing_;
  double budget_;
  Stopwatch spent_;
  Comparison result_;
  std::optional<Trial> exact_;
};

}  // namespace

const Comparison::Row* Comparison::first_accurate() const {
  const auto row =
      std::ranges::find_if(sliced(), [&](const Comparison::Row& r) { return r.error <= accuracy; });
  return row == sliced().end() ? nullptr : &*row;
}

Comparison compare_slices(const Model& model, Experiment experiment, const Slicing& slicing) {
  return Comparer(model, std::move(experiment), slicing).run();
}

}  // namespace saltus
