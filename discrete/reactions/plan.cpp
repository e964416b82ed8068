#include <saltus/core/compiler.hpp>
#include <saltus/core/crossings/switches.hpp>
#include <saltus/discrete/reactions/lanes.hpp>
#include <saltus/discrete/reactions/leaping_network.hpp>
#include <saltus/discrete/reactions/sliced_network.hpp>

namespace saltus::reactions {
namespace {

class Planner {
 public:
  Planner(Compiler& compiler, NetworkPlan& plan) : compiler_(compiler), plan_(plan) {}

  void add(const Reaction& reaction) {
    const auto index = static_cast<std::uint32_t>(plan_.jumps.size());
    NetworkPlan::Jump& jump = plan_.jumps.emplace_back(NetworkPlan::Jump{reaction});
    for (const auto& [state, amount] : reaction.transfers) {
      if (compiler_.info(state).moves) {
        jump.to_curves.push_back({state, amount});
      } else {
        gains_.push_back({index, {slot_of(state), amount}});
      }
    }
    const bool label_moves = reaction.label && compiler_.info(reaction.label->count).moves;
    if (reaction.label && !label_moves) {
      jump.label_slot = slot_of(reaction.label->count);
      gains_.push_back({index, {jump.label_slot, 1}});
    }
    rates_.push_back(steady_rate(jump));

    using Needs = NetworkPlan::Needs;
    const bool needs_kernel = reaction.action || label_moves || !jump.to_curves.empty() ||
                              jump.ceiling != NetworkPlan::none;
    plan_.needs.push_back(needs_kernel ? Needs::kernel
                                       : (reaction.label ? Needs::label : Needs::nothing));
  }

  void finish() {
    plan_.code = RateCode(plan_.counts, rates_);
    plan_.gains = {plan_.jumps.size(), gains_};
    for (const RateCode::Input& input : plan_.code.inputs) {
      if (const auto found = factor_of_.find(input.variable.id); found != factor_of_.end()) {
        plan_.factors[found->second].slot = input.slot;
      } else {
        plan_.inputs.push_back(input);
      }
    }
    if (plan_.jumps.size() > Rates::most_scanned) return;
    const std::size_t width = plan_.code.row_width;
    plan_.rows.resize(plan_.jumps.size() * width);
    for (const auto& [jump, gain] : gains_) plan_.rows[jump * width + gain.slot] = gain.amount;
  }

 private:
  std::uint32_t slot_of(Variable count) {
    const auto [place, is_new] = slots_.try_emplace(count.id, plan_.counts.size());
    if (is_new) plan_.counts.push_back(count);
    return place->second;
  }

  /// The rate within its scope, with a ceiling in place of whatever in it moves.
  Expr steady_rate(NetworkPlan::Jump& jump) {
    Switches& switches = compiler_.switches();
    const Reaction& reaction = jump.declared;
    const Expr active = reaction.jumps.is(1) ? 1.0 : switches.condition(reaction.jumps, {});
    // Steady factors are not rewritten: thousands of rates may share one long sum.
    Factors declared(reaction.rate);
    const Expr curved = declared.extract([&](const Expr& factor) { return is_curved_(factor); });
    if (curved.is(1)) return select(active, reaction.rate, 0.0);
    const Expr rate =
        declared.rest() *
        (compiler_.is_sliced() ? exposed_to_ticks(curved) : switches.quantity(curved, {active}));
    if (!rate.moves()) return select(active, rate, 0.0);

    Factors factors(rate);
    const Expr moving =
        select(active, factors.extract([](const Expr& factor) { return factor.moves(); }), 0.0);
    const auto [place, is_new] = ceilings_.try_emplace(moving.fingerprint());
    if (is_new) {
      place->second = compiler_.add_variable("ceiling");
      factor_of_[place->second.id] = static_cast<std::uint32_t>(plan_.factors.size());
      const Variable turned = compiler_.add_variable("turned");
      plan_.factors.push_back({compiler_.bind({(1 - 2 * turned) * moving}), turned});
    }
    jump.ceiling = factor_of_.at(place->second.id);
    return select(active, place->second * factors.rest(), 0.0);
  }

  // `sign` hides that its operand moves, so it is written out.
  Expr exposed_to_ticks(const Expr& rate) const {
    return Rewriter([](const Expr& node) {
      if (node.op() != Op::sign || !node.operand(0).moves()) return node;
      return (node.operand(0) > 0) - (node.operand(0) < 0);
    })(compiler_.mark(rate));
  }

  Compiler& compiler_;
  NetworkPlan& plan_;
  std::vector<Expr> rates_;
  Lists<NetworkPlan::Gain>::Entries gains_;
  std::unordered_map<std::uint32_t, std::uint32_t> slots_, factor_of_;  ///< By variable.
  ExprMap<Variable> ceilings_;
  Reads is_curved_{[this](Variable variable) { return compiler_.info(variable).moves; }};
};

}  // namespace

void compile_jumps(Compiler& compiler, const std::deque<Reaction>& all,
                   const ReactionOptions& options, const Place& place) {
  NetworkPlan plan{place, options.leap_tolerance};
  Planner planner(compiler, plan);
  for (const Reaction& reaction : all) {
    if (!reaction.jumps.is(0)) planner.add(reaction);
  }
  if (plan.jumps.empty()) return;
  planner.finish();
  if (options.treatment == Treatment::leap) {
    compiler.add<LeapingNetwork>(std::move(plan), place.slot);
  } else if (compiler.is_sliced()) {
    compiler.add<SlicedNetwork>(std::move(plan), place.slot);
  } else {
    offer_lanes(compiler.program(), compiler.add<Network>(std::move(plan), place.slot));
  }
}

}  // namespace saltus::reactions
