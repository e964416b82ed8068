#include <fmt/core.h>

#include <algorithm>
#include <saltus/core/compiler.hpp>
#include <saltus/core/crossings/switches.hpp>
#include <saltus/core/events/condition.hpp>
#include <saltus/core/expression/interval.hpp>
#include <saltus/discrete/reactions/backflow.hpp>
#include <saltus/discrete/reactions/rate_code.hpp>

namespace saltus::reactions {
namespace {

/// An integrated curve that settles on a level strays past it by its tolerance. So a rate that
/// falls below 0 is first given the slack that those errors explain, and fails if it goes further.
class Backflow final : public Component {
 public:
  struct Plan {
    Binding binding;  ///< Whether the rate is below minus the slack.
    Formula rate;
    Variable slack;
    Reaction reaction;
  };

  Backflow(Instance& instance, const Plan& plan)
      : Component({.stage = Stage::conditions}),
        is_below_(instance, *this, plan.binding),
        slack_(instance.claim(plan.slack)),
        plan_(plan),
        instance_(instance) {}

  void predict(Kernel& kernel, Change /*change*/) override {
    const Time soon = kernel.is_sliced() ? kernel.time() : just_after(kernel.now());
    kernel.book(*this, is_below_.read(kernel).holds ? soon : never);
  }

  void fire(Kernel& kernel) override {
    const Interval rate = plan_.rate.evaluate<Interval>([&](Variable variable) {
      Track& track = instance_.track(variable);
      const double value = kernel.value(track);
      return Interval::around(value, track.moves ? 10 * kernel.options().tolerance.at(value) : 0);
    });
    if (rate.bounded() && rate.high >= 0 && -rate.low > slack_.constant) {
      return kernel.hold(slack_, -2 * rate.low);
    }
    kernel.fail(Failure::invalid,
                fmt::format("at t = {:.9g} the rate of '{}' is negative. To stop it at 0, write "
                            "max(rate, 0)",
                            kernel.now(), describe().name));
  }

  Description describe() const override { return {"failure", plan_.reaction.name(instance_)}; }

 private:
  Condition is_below_;
  Track& slack_;
  const Plan& plan_;
  const Instance& instance_;
};

}  // namespace

void forbid_backflow(Model& model, const Reaction& reaction) {
  if (reaction.flows.is(0)) return;
  model.declare([&reaction](Compiler& compiler) {
    // Its own counts are large while it flows. Without them, mass action leaves no curve to watch.
    Factors factors(reaction.rate);
    factors.extract([&](const Expr& factor) {
      return std::ranges::any_of(reaction.transfers, [&](const Reaction::Transfer& transfer) {
        return factor.same_as(transfer.state);
      });
    });
    const Expr rate = factors.rest();
    const Variable slack = compiler.add_variable("slack");
    Switches& switches = compiler.switches();
    compiler.add<Backflow>(
        {Condition::compile(compiler, rate < -slack, reaction.flows),
         Formula(switches.quantity(rate, {switches.condition(reaction.flows, {})})), slack,
         reaction});
  });
}

}  // namespace saltus::reactions
