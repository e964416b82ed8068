#include <saltus/frontend/report/recording/reach.hpp>
#include <saltus/frontend/report/recording/tracer.hpp>
#include <unordered_map>

namespace saltus::page {
namespace {

/// No straight piece covers more of the time so far than one part in this many,
constexpr double pieces_across = 300;
/// or strays from the curve by more than this share of its range so far.
constexpr double tolerance = 5e-4;

constexpr int most_splits_in_a_piece = 64;
constexpr int deepest_split = 20;
constexpr std::size_t most_narrow_inputs = 8;
/// Of inputs, by one tracer: some seconds' work. Hearing of a change costs as much as ten.
constexpr std::uint64_t most_readings = 250'000'000, readings_in_a_change = 10;
/// A curve of many inputs costs far more than the events that change it, so it gives up sooner.
constexpr std::uint64_t most_wide_readings = 30'000'000;
constexpr std::size_t rows_in_an_opening = 8000;
constexpr double samples_across = 2000;

}  // namespace

Tracer::Tracer(Run& run, std::span<const Expr> curves, Trace& trace) : Watcher(run), trace_(trace) {
  trace_.rows = Sketch(curves.size());
  std::unordered_map<Track*, std::size_t> places;
  for (const Expr& curve : curves) {
    is_plain_ &= curve.is_variable() || curve.is_constant();
    for (const Variable variable : formulas_.emplace_back(run.observable(curve)).inputs()) {
      Track& track = run.track(variable);
      const auto [place, is_new] = places.try_emplace(&track, sources_.size());
      inputs_.push_back({place->second});
      if (is_new) subscriptions_.emplace_back(*sources_.emplace_back(&track), *this);
    }
  }
}

void Tracer::predict(Kernel& kernel, Change /*change*/) {
  if (trace_.sampled_from == infinity) draw_until_now();
  copy_segments();
  if (!is_spent()) return;
  subscriptions_.clear();
  trace_.sampled_from = std::min(trace_.sampled_from, kernel.now());
  put(place_at(0).point);
  wake_in(std::max(kernel.now() - kernel.options().from, 1e-30) / samples_across);
}

void Tracer::finish() {
  if (start_ == never) return;
  if (trace_.sampled_from == infinity) draw_until_now();
  Point last{run().now()};
  for (std::size_t i = 0; i < formulas_.size(); ++i) last[i + 1] = run()[formulas_[i]];
  put(last);
}

bool Tracer::is_spent() const {
  return readings_ >= (inputs_.size() > most_narrow_inputs ? most_wide_readings : most_readings);
}

void Tracer::copy_segments() {
  start_ = run().kernel().time();
  is_level_ = is_exact_ = true;
  for (Input& input : inputs_) {
    input.segment = run().kernel().segment(*sources_[input.source]);
    std::copy_n(input.segment.terms, input.segment.count, input.terms.begin());
    input.segment.terms = input.terms.data();
    is_level_ &= input.segment.is_constant();
    is_exact_ &= input.segment.form == Segment::Form::polynomial;
  }
  readings_ += inputs_.size() + readings_in_a_change;
}

// What lasts only between the events of one instant is not drawn.
void Tracer::draw_until_now() {
  if (!(run().now() > start_.rounded)) return;
  if (!is_level_) return draw_curved(run().kernel().time() - start_);
  Point point = place_at(0).point;
  put(point);
  point[0] = run().now();
  put(point);
}

Tracer::Point Tracer::point_of(double time, const auto& value_of) const {
  Point point{time};
  const Input* next = inputs_.data();
  for (std::size_t i = 0; i < formulas_.size(); ++i) {
    const double value =
        formulas_[i].evaluate([&](Variable /*input*/) { return value_of(*next++); });
    point[i + 1] = std::isfinite(value) ? value : not_a_number;
  }
  return point;
}

// Of a curve over time, the steps that thinning would drop are not drawn to begin with.
void Tracer::draw_steps(std::size_t count, const auto& step_at) {
  Point held = place_at(0).point;
  put(held);
  for (std::size_t first = 0, end = 1; first < count; first = end++) {
    const Point start = step_at(first);
    if (start[1] == held[1] && start[2] == held[2]) continue;
    const double limit = formulas_.size() == 1 ? trace_.rows.end_of_stretch(start[0]) : -infinity;
    double low = std::fmin(start[1], infinity);
    double high = std::fmax(start[1], -infinity);
    for (; end < count && step_at(end)[0] < limit; ++end) {
      low = std::min(low, step_at(end)[1]);
      high = std::max(high, step_at(end)[1]);
    }
    const auto place_of = [&](double value) {
      std::size_t index = first;
      while (index + 1 < end && step_at(index)[1] != value) ++index;
      return index;
    };
    const auto [earlier, later] = std::minmax({place_of(low), place_of(high)});
    for (const std::size_t index : {first, earlier, later, end - 1}) {
      const Point step = step_at(index);
      if (step == held) continue;
      put({step[0], held[1], held[2]});
      put(held = step);
    }
  }
  put({run().now(), held[1], held[2]});
}

void Tracer::read(Kernel& kernel, const Steps& steps) {
  if (is_plain_ && formulas_.size() == 1) {
    const double* values =
        steps.rows + (std::ranges::find(steps.tracks, sources_[0]) - steps.tracks.begin());
    draw_steps(steps.times.size(), [&](std::size_t i) {
      return Point{steps.times[i].rounded, values[i * steps.tracks.size()]};
    });
  } else {
    source_values_.resize(sources_.size());
    for (const Input& input : inputs_) source_values_[input.source] = input.terms[0];
    steps_.clear();
    steps.for_each_change(sources_, source_values_.data(), [this](const Time& time) {
      steps_.push_back(point_of(
          time.rounded, [this](const Input& input) { return source_values_[input.source]; }));
    });
    readings_ += steps_.size() * inputs_.size();
    draw_steps(steps_.size(), [this](std::size_t i) { return steps_[i]; });
  }
  start_ = kernel.time();
  predict(kernel, Change::jump);
}

// Cutting at the inputs' turning points gives a variable's peaks exactly.
void Tracer::draw_curved(double length) {
  cuts_.assign(1, length);
  for (const Input& input : inputs_) {
    const Segment& segment = input.segment;
    if (inputs_.size() > most_narrow_inputs) break;
    if (segment.form != Segment::Form::polynomial || segment.count < 3) continue;
    Row<double> storage;
    for (const double age : turning_points(segment.polynomial_at(start_, storage), length)) {
      cuts_.push_back(age);
    }
  }
  std::sort(cuts_.begin(), cuts_.end());

  const double longest = (run().now() - run().options().from) / pieces_across;
  Place left = place_at(0);
  put(left.point);
  for (const double cut : cuts_) {
    const double from = left.age;
    const double share = std::fmin((cut - from) / longest, pieces_across);
    const int pieces = static_cast<int>(std::ceil(share));
    for (int piece = 1; piece <= pieces; ++piece) {
      const Place right = place_at(piece == pieces ? cut : from + (cut - from) * piece / pieces);
      const auto splits = static_cast<int>(most_splits_in_a_piece * share / pieces);
      draw_piece(left, right, is_plain_ && is_exact_ ? splits : splits + 2);
      left = right;
    }
  }
}

// The worst gap is halved first, so that the splits go where they show.
void Tracer::draw_piece(const Place& left, const Place& right, int splits) {
  if (splits == 0 || is_spent()) return put(right.point);
  gaps_.assign(1, gap_between(left, right, 0));
  for (; splits > 0; --splits) {
    const auto worst =
        std::ranges::max_element(gaps_, {}, [this](const Gap& gap) { return fault_of(gap); });
    if (fault_of(*worst) <= 1) break;
    const Gap whole = *worst;
    *worst = gap_between(whole.middle, whole.right, whole.depth + 1);
    gaps_.insert(worst, gap_between(whole.left, whole.middle, whole.depth + 1));
  }
  for (const Gap& gap : gaps_) put(gap.right.point);
}

// Intervals show a pulse that lies between the three points.
Tracer::Gap Tracer::gap_between(const Place& left, const Place& right, int depth) {
  Gap gap{left, place_at((left.age + right.age) / 2), right, depth};
  const Input* next = inputs_.data();
  for (std::size_t i = 0; i < formulas_.size() && depth < deepest_split; ++i) {
    const double a = left.point[i + 1];
    const double b = right.point[i + 1];
    double stray = std::abs(gap.middle.point[i + 1] - (a + b) / 2);
    if (!is_plain_ || !is_exact_) {
      const auto reach = formulas_[i].evaluate<Reach>(
          [&](Variable /*input*/) { return bounds_of(*next++, left.age, right.age); });
      stray = std::max({stray, std::min(a, b) - reach.low, reach.high - std::max(a, b)});
    }
    if (stray > 1e-12 * std::abs(a)) gap.strays[i] = stray;
    if (std::isnan(a) != std::isnan(b)) gap.strays[i] = infinity;
  }
  return gap;
}

/// As a multiple of what is allowed.
double Tracer::fault_of(const Gap& gap) const {
  const auto of = [&](std::size_t i) {
    return gap.strays[i] / std::max(tolerance * (seen_[i].high - seen_[i].low), 1e-290);
  };
  return std::max(of(0), of(1));
}

Interval Tracer::bounds_of(const Input& input, double from, double to) const {
  const Segment& segment = input.segment;
  const double age = start_ - segment.origin;
  if (segment.form == Segment::Form::polynomial) {
    const double a = segment.value(age + from);
    const double b = segment.value(age + to);
    return {std::min(a, b), std::max(a, b)};
  }
  Row<Interval> bounds;
  segment.expand(Interval(age + from, age + to), 1, 0, bounds);
  return bounds[0];
}

Tracer::Place Tracer::place_at(double age) {
  const Time time = start_ + age;
  const Place place{age, point_of(std::min(time.rounded, run().now()), [&](const Input& input) {
                      return input.segment.value_at(time);
                    })};
  for (std::size_t i = 0; i < formulas_.size(); ++i) {
    seen_[i] = {std::min(seen_[i].low, place.point[i + 1]),
                std::max(seen_[i].high, place.point[i + 1])};
  }
  readings_ += inputs_.size();
  return place;
}

void Tracer::put(const Point& point) {
  if (formulas_.size() == 2 && trace_.opening.size() < rows_in_an_opening) {
    trace_.opening.extend(point);
  }
  trace_.rows.extend(std::span(point).first(1 + formulas_.size()));
}

}  // namespace saltus::page
