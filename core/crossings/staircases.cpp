// How `floor`, `mod` and a table's row become comparisons with one step that moves along.

#include <saltus/core/compiler.hpp>
#include <saltus/core/crossings/switches.hpp>

namespace saltus {
namespace {

/// How far toward the next step a staircase goes before it is anchored there. It is no round
/// number, so that it does not coincide with a model's own thresholds.
constexpr double reach = 0.7390851332151607;

/// Keeps a variable at the step nearest to a moving position. The position's staircase is then that
/// step, less one while the position is below it: an ordinary comparison.
class AnchorKeeper final : public Component {
 public:
  struct Plan {
    Binding binding;  ///< Whether the position is within reach of the step.
    Formula nearest;
    Variable place;
    Stage stage;
  };

  AnchorKeeper(Instance& instance, const Plan& plan)
      : Component({.stage = plan.stage, .passive = true}),
        inputs_(instance, *this, plan.binding),
        place_(instance.claim(plan.place)),
        plan_(plan),
        instance_(instance) {}

  void predict(Kernel& kernel, Change /*change*/) override {
    bool passing = false;
    const auto nearest = [&](bool in_passing) {
      return plan_.nearest.evaluate([&](Variable variable) {
        Track& track = instance_.track(variable);
        passing |= track.passing_wave == kernel.wave();
        return in_passing && track.passing_wave == kernel.wave() ? track.passing
                                                                 : kernel.value(track);
      });
    };
    const double step = nearest(false);
    if (inputs_.evaluate(kernel)[inputs_.shape().tape().output(0)] == 0 && std::isfinite(step)) {
      kernel.hold(place_, step);
    }
    // A position that holds another staircase may be somewhere else for this instant alone.
    if (!passing) return;
    place_.passing = nearest(true);
    place_.passing_wave = kernel.wave();
  }

  Description describe() const override { return {"staircase", instance_.name(plan_.place)}; }

 private:
  Inputs inputs_;
  Track& place_;
  const Plan& plan_;
  const Instance& instance_;
};

/// For each knot, how far down and up its reach goes; and the points halfway between knots.
std::array<std::shared_ptr<const Column>, 3> ranges_of(const Column& knots) {
  std::vector<double> lower{-infinity}, upper, halfway;
  for (std::size_t i = 1; i < knots.values.size(); ++i) {
    const double left = knots.values[i - 1], right = knots.values[i];
    upper.push_back(left + reach * (right - left));
    lower.push_back(right - reach * (right - left));
    halfway.push_back(left + (right - left) / 2);
  }
  upper.push_back(infinity);
  return {std::make_shared<Column>(knots.name, lower), std::make_shared<Column>(knots.name, upper),
          std::make_shared<Column>(knots.name, halfway)};
}

}  // namespace

Expr Switches::anchor(const Expr& position, const std::shared_ptr<const Column>& knots,
                      const Context& context) {
  Fingerprint key = key_of(position, context.active);
  if (knots) key.absorb(knots->fingerprint);
  const Context watching{context.active, std::min(context.use, Use::guard)};
  if (const auto known = anchors_.find(key); known != anchors_.end()) {
    lower(known->second.inside, watching);
    return known->second.place;
  }
  const Variable place = compiler_.add_variable(knots ? "row of " + knots->name : "step");
  const Expr smooth = lower(position, watching);
  Expr low = place - reach, high = place + reach, nearest = round(smooth);
  if (knots) {
    auto& ranges = knot_ranges_[knots->fingerprint];
    if (!ranges[0]) ranges = ranges_of(*knots);
    low = lookup(ranges[0], place);
    high = lookup(ranges[1], place);
    nearest = rank(ranges[2], smooth) + 1;
  }
  const Expr inside = sign_between(position, low) > 0 && sign_between(position, high) < 0;
  anchors_[key] = {place, inside};
  Binding binding = compiler_.bind({lower(inside, watching)});
  const std::uint8_t depth = depths_[place.id] = depth_of(binding);
  compiler_.add<AnchorKeeper>({std::move(binding), Formula(nearest), place, Stage{depth}});
  return place;
}

}  // namespace saltus
