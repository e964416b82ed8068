#pragma once

#include <deque>
#include <saltus/core/curves/steps.hpp>
#include <saltus/frontend/report/recording/sketch.hpp>
#include <saltus/frontend/report/recording/watcher.hpp>

namespace saltus::page {

/// One curve over time, or two that make a path.
struct Trace {
  Sketch rows;
  /// Of a path: its first rows, none left out, as a thinned path cannot be followed.
  Sketch opening{2};
  /// From here on it was too costly to follow, and is only sampled.
  double sampled_from = infinity;
};

/// Draws curves from their segments. It holds a copy of each input's, and draws as much of them as
/// came to pass. So jumps and corners lie at their own times, and it books nothing.
class Tracer final : public Watcher, public StepReader {
 public:
  /// `curves` are one or two.
  Tracer(Run& run, std::span<const Expr> curves, Trace& trace);

  void predict(Kernel& kernel, Change change) override;
  void finish() override;

  Patience patience() const override {
    return is_level_ ? Patience::until_the_loop_ends : Patience::none;
  }
  void read(Kernel& kernel, const Steps& steps) override;

 private:
  /// A time, and each curve's value.
  using Point = std::array<double, 3>;

  struct Input {
    std::size_t source;  ///< Its place in `sources_`.
    Segment segment;
    Row<double> terms;
  };

  /// A point, with its time since `start_` at full precision.
  struct Place {
    double age;
    Point point;
  };

  /// A straight line that stands for the curves.
  struct Gap {
    Place left, middle, right;
    int depth;
    std::array<double, 2> strays{};  ///< How far each curve may be from it.
  };

  bool is_spent() const;
  void copy_segments();
  void draw_until_now();
  void draw_steps(std::size_t count, const auto& step_at);
  Point point_of(double time, const auto& value_of) const;
  void draw_curved(double length);
  void draw_piece(const Place& left, const Place& right, int splits);
  Gap gap_between(const Place& left, const Place& right, int depth);
  double fault_of(const Gap& gap) const;
  Interval bounds_of(const Input& input, double from, double to) const;
  Place place_at(double age);
  void put(const Point& point);

  std::vector<Formula> formulas_;
  std::vector<Input> inputs_;    ///< Of each formula in turn.
  std::vector<Track*> sources_;  ///< The inputs' tracks, each once.
  std::deque<Subscription> subscriptions_;
  Trace& trace_;

  Time start_ = never;     ///< Of what is yet to be drawn.
  bool is_plain_ = true;   ///< The curves are variables.
  bool is_level_ = false;  ///< The present segments are all constant,
  bool is_exact_ = false;  ///< or all polynomials.
  std::array<Interval, 2> seen_{Interval(infinity, -infinity), Interval(infinity, -infinity)};
  std::vector<double> cuts_;
  std::vector<Gap> gaps_;
  std::vector<double> source_values_;
  std::vector<Point> steps_;
  std::uint64_t readings_ = 0;
};

}  // namespace saltus::page
