#include <fmt/core.h>

#include <saltus/core/compiler.hpp>
#include <saltus/core/crossings/departure.hpp>
#include <saltus/core/crossings/switches.hpp>
#include <saltus/core/curves/steps.hpp>
#include <saltus/core/expression/rewrite.hpp>
#include <saltus/core/expression/text.hpp>
#include <saltus/core/observers/sojourns.hpp>
#include <saltus/core/observers/statistic.hpp>
#include <saltus/core/statistics/tally.hpp>

namespace saltus {
namespace {

struct Point {
  double time = not_a_number;
  double value = not_a_number;
};

/// The mean and variance of a polynomial over [0, length].
Piece moments_of(Polynomial given, double length, double weight) {
  if (given.size() == 1) return {weight, given[0]};
  Row<double> row;
  const std::span<double> terms(row.data(), given.size());
  std::copy(given.begin(), given.end(), terms.begin());
  stretch(terms, length);
  double rise = 0;
  for (std::size_t k = 1; k < terms.size(); ++k) rise += terms[k] / static_cast<double>(k + 1);
  terms[0] = -rise;
  double variance = 0;
  for (std::size_t k = 0; k + 1 < 2 * terms.size(); ++k) {
    double coefficient = 0;
    for (std::size_t j = k < terms.size() ? 0 : k + 1 - terms.size(); j <= k && j < terms.size();
         ++j) {
      coefficient += terms[j] * terms[k - j];
    }
    variance += coefficient / static_cast<double>(k + 1);
  }
  return {weight, given[0] + rise, std::max(variance, 0.0)};
}

struct Totals {
  WeightedTally moments;
  Point lowest, highest;

  // A peak that recurs to within round-off keeps its first time.
  void see(const Point& point) {
    const double margin = 1e-13 * std::abs(point.value);
    if (std::isnan(point.value)) return;
    if (!(point.value + margin >= lowest.value)) lowest.time = point.time;
    if (!(point.value - margin <= highest.value)) highest.time = point.time;
    lowest.value = std::fmin(lowest.value, point.value);
    highest.value = std::fmax(highest.value, point.value);
  }
};

/// Holds its own patch of the curve, and adds up as much of it as came to pass.
class CurveObserver final : public Component, public StepReader {
 public:
  struct Plan {
    Binding binding;
    Expr expr;
    Detail detail;
    bool reads_a_table;
  };

  CurveObserver(Instance& instance, const Plan& plan)
      : Component({.stage = Stage::observers, .passive = true, .ticks = true}),
        inputs_(instance, *this, plan.binding),
        start_(instance.kernel().time()),
        plan_(plan),
        instance_(instance) {
    patch_.terms[0] = not_a_number;
    if (plan.detail.any()) sojourns_ = std::make_unique<Sojourns>(plan.detail);
  }

  void predict(Kernel& kernel, Change /*change*/) override {
    const bool is_level = inputs_.moving().empty() || kernel.is_sliced();
    if (is_level) {
      hold(kernel.time(), inputs_.evaluate(kernel)[inputs_.shape().tape().output(0)]);
    } else {
      end_patch(kernel.time());
    }
    if (!std::exchange(fault_, {}).empty()) kernel.cancel(*this);
    if (!is_level) follow(kernel);
    if (std::isnan(patch_.terms[0]) && !kernel.run().is_warming_up()) [[unlikely]] {
      look_for_fault(kernel);
    }
  }

  // Reading outside a table must fail the run at that very step.
  Patience patience() const override {
    return inputs_.moving().empty() && !plan_.reads_a_table ? Patience::until_the_run_is_read
                                                            : Patience::none;
  }

  void read(Kernel& kernel, const Steps& steps) override {
    const Tape& tape = inputs_.shape().tape();
    auto* registers = kernel.workspace().take<double>(tape.register_count());
    inputs_.load_steady(kernel, registers);
    steps.for_each_change(inputs_.tracks(), registers, [&](const Time& time) {
      tape.run(registers);
      hold(time, registers[tape.output(0)]);
    });
  }

  void fire(Kernel& kernel) override {
    if (fault_.empty()) return kernel.touch(*this, Change::smooth);
    kernel.fail(Failure::invalid, fmt::format("a statistic is not a number after t = {:.9g}: {}",
                                              start_.rounded, fault_));
  }

  void reset(Kernel& kernel) override {
    totals_ = {};
    if (sojourns_) *sojourns_ = Sojourns(plan_.detail);
    start_ = kernel.time();
    kernel.touch(*this, Change::smooth);
  }

  CurveSummary summary(const Run& run) const {
    Totals totals;
    if (!run.is_warming_up()) {
      totals = totals_;
      add_patch(totals, run.kernel().time());
      totals.see(point_at(std::max(run.kernel().time() - start_, 0.0) / patch_.unit));
    }
    const auto& [moments, lowest, highest] = totals;
    const bool observed = moments.weight() > 0;
    const auto known = [&](double value) { return observed ? value : not_a_number; };
    return {moments.weight(),    moments.integral(),   moments.mean(),     moments.stdev(),
            known(lowest.value), known(highest.value), known(lowest.time), known(highest.time)};
  }

  Sojourns sojourns(const Run& run) const {
    if (!sojourns_ || run.is_warming_up()) return Sojourns(plan_.detail);
    Sojourns sojourns = *sojourns_;
    add_patch(sojourns, run.kernel().time());
    return sojourns;
  }

  Description describe() const override { return {"statistic", instance_.text(plan_.expr)}; }

 private:
  void end_patch(const Time& time) {
    add_patch(totals_, time);
    if (sojourns_) add_patch(*sojourns_, time);
    start_ = time;
    turns_.clear();
  }

  // Only a new value ends a patch, so the sums are the same however it hears of changes.
  void hold(const Time& time, double value) {
    if (value == patch_.terms[0]) return;
    end_patch(time);
    patch_.terms[0] = value;
  }

  // A curve that is leaving a table's range is still on its edge, so a moment later is tried too.
  void look_for_fault(Kernel& kernel) {
    for (const double later : {0.0, 1e-9 * (1 + std::abs(kernel.now()))}) {
      fault_ = why_out_of_range(plan_.expr, [&](Variable variable) {
        return kernel.segment(instance_.track(variable)).value_at(start_ + later);
      });
      if (!fault_.empty()) return kernel.book(*this, just_after(kernel.now()));
    }
  }

  Point point_at(double x) const {
    return {(start_ + x * patch_.unit).rounded, value_at(patch_.polynomial(), x)};
  }

  void add_patch(Totals& totals, const Time& until) const {
    if (until.rounded <= start_.rounded || !fault_.empty()) return;
    const double length = until - start_;
    totals.moments.add(moments_of(patch_.polynomial(), length / patch_.unit, length));
    totals.see({start_.rounded, patch_.terms[0]});
    if (patch_.count == 1) return;
    for (const Point& turn : turns_) {
      if (turn.time <= until.rounded) totals.see(turn);
    }
    totals.see(point_at(length / patch_.unit));
  }

  void add_patch(Sojourns& sojourns, const Time& until) const {
    if (until.rounded <= start_.rounded || !fault_.empty()) return;
    const double length = until - start_;
    const double mean = moments_of(patch_.polynomial(), length / patch_.unit, length).mean;
    sojourns.add(patch_.polynomial(), length / patch_.unit, {length, mean});
  }

  void follow(Kernel& kernel) {
    if (due().rounded != kernel.now()) stride_ = 0;  // An input has changed.
    Expansion curve(kernel, inputs_);
    if (curve.as_polynomial(patch_)) {
      kernel.cancel(*this);
    } else {
      fit(curve, curve.end() - start_);
      const Time end = start_ + patch_.limit * patch_.unit;
      kernel.book(*this, end < curve.end() && end > start_ ? end : never);
    }
    for (const double x : turning_points(patch_.polynomial(), patch_.limit)) {
      const Time time = start_ + x * patch_.unit;
      turns_.push_back({time.rounded, curve.value(time)});
    }
  }

  void fit(Expansion& curve, double longest) {
    const double finest = std::max({4 * resolution_at(start_), stride_, 1e-30});
    double length = std::min(std::max(window_, finest), longest);
    for (; !curve.fit(start_, length, patch_); length = std::max(length / 4, finest)) {
      const Interval bounds = curve.bounds(start_, length);
      if (length > finest && !bounds.empty() && bounds.magnitude() > 1e-140) continue;
      // At a singularity, or where the curve is undefined or its square underflows, one value
      // stands for a growing stretch.
      const double middle = curve.value(start_ + length / 2);
      const double value = std::isfinite(middle) ? middle : curve.value(start_);
      patch_ = {.terms = {value}, .unit = length, .limit = 1};
      window_ = 2 * length;
      stride_ = length > finest ? 0 : 1.25 * length;
      return;
    }
    stride_ = 0;
    if (length < longest || patch_.limit < 1) window_ = 2 * length * patch_.limit;
  }

  Inputs inputs_;
  Time start_;
  Totals totals_;
  std::unique_ptr<Sojourns> sojourns_;
  Patch patch_;
  std::vector<Point> turns_;
  double window_ = 1;
  double stride_ = 0;
  std::string fault_;  ///< Why its booking fails the run, if it does.
  const Plan& plan_;
  const Instance& instance_;
};

}  // namespace

Statistic::Statistic(Model& model, const Expr& expr, Detail detail) : slot_(model.add_slot()) {
  model.declare([expr, detail, slot = slot_](Compiler& compiler) {
    const Expr smooth = compiler.is_sliced()
                            ? compiler.mark(expr)
                            : compiler.switches().quantity(expr, {.use = Switches::Use::observer});
    bool reads_a_table = false;
    for_each_node({&expr, 1}, [&](const Expr& node) { reads_a_table |= node.column() != nullptr; });
    compiler.add<CurveObserver>({compiler.bind({smooth}), expr, detail, reads_a_table}, slot);
  });
}

CurveSummary Statistic::read(const Run& run) const {
  return static_cast<const CurveObserver&>(run.slot(slot_)).summary(run);
}

Spread Statistic::spread(const Run& run) const {
  return static_cast<const CurveObserver&>(run.slot(slot_)).sojourns(run).spread();
}

double Statistic::quantile(const Run& run, double p) const {
  return static_cast<const CurveObserver&>(run.slot(slot_)).sojourns(run).quantile(p);
}

}  // namespace saltus
