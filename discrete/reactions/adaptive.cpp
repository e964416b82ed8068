#include <algorithm>
#include <map>
#include <saltus/continuous/ode/equations.hpp>
#include <saltus/core/events/condition.hpp>
#include <saltus/core/run.hpp>
#include <saltus/discrete/reactions/adaptive.hpp>

namespace saltus::reactions {
namespace {

struct Switchable {
  /// One of its states.
  struct Need {
    Variable count, large;
    double least_left;     ///< The lowest at which reactions can leave it as it turns small.
    double most_rounding;  ///< The most by which the ends of its flows can move it.
  };

  Variable flowing, extent;
  std::vector<Reaction::Transfer> transfers;  ///< Its label's count among them.
  std::vector<Need> needs;
};

double round_without_bias(double value, Random& random) {
  const double whole = std::floor(value);
  return whole + (random.uniform() < value - whole ? 1 : 0);
}

/// Watches one count, and switches its reactions as it turns large or small.
class Census final : public Component {
 public:
  struct Plan {
    Binding binding;  ///< Whether the count should be large.
    Variable count, large;
    bool is_whole;  ///< Only reactions move it, so it stands for individuals.
    Stream stream;
    std::vector<std::shared_ptr<Switchable>> reactions;
  };

  Census(Instance& instance, const Plan& plan)
      : Component({.turn = Turn::first_declared, .stage = Stage::conditions}),
        should_be_large_(instance, *this, plan.binding),
        count_(instance.claim(plan.count), *this),
        large_(instance.claim(plan.large)),
        plan_(plan),
        instance_(instance) {}

  void predict(Kernel& kernel, Change /*change*/) override {
    if (should_be_large_.read(kernel).holds != is_large() || needs_rounding(kernel)) {
      kernel.join_instant(*this);
    } else {
      kernel.cancel(*this);
    }
  }

  void fire(Kernel& kernel) override {
    Run& run = kernel.run();
    if (should_be_large_.holds() != is_large()) {
      kernel.hold(large_, is_large() ? 0 : 1);
      const Switchable* last_flow = nullptr;
      for (const auto& reaction : plan_.reactions) {
        if (is_overruled(run, *reaction)) {
          run.set(reaction->extent, 0);
        } else if (run[reaction->flowing] != 0) {
          last_flow = reaction.get();
        }
      }
      for (const auto& reaction : plan_.reactions) {
        choose_form(run, *reaction, reaction.get() == last_flow);
      }
    }
    if (needs_rounding(kernel)) {
      run.set(plan_.count, round_without_bias(run[plan_.count], run[plan_.stream]));
    }
  }

  Description describe() const override { return {"census", instance_.name(plan_.count)}; }

 private:
  bool is_large() const { return large_.constant != 0; }

  // Only an initial value or an assignment leaves a fraction here, so there is no total to keep.
  bool needs_rounding(const Kernel& kernel) const {
    if (is_large() || !plan_.is_whole) return false;
    const double count = kernel.value(count_.track());
    return std::abs(count - std::round(count)) > 1e-13;
  }

  // An event that says how few are left has the last word: rounding the flow must not add to them.
  static bool is_overruled(const Run& run, const Switchable& reaction) {
    return std::any_of(reaction.needs.begin(), reaction.needs.end(), [&](const auto& need) {
      const double count = run[need.count];
      return count < need.least_left && (count == std::round(count) || count < need.most_rounding);
    });
  }

  void choose_form(Run& run, const Switchable& reaction, bool is_last) const {
    const bool flows = std::all_of(reaction.needs.begin(), reaction.needs.end(),
                                   [&](const auto& need) { return run[need.large] != 0; });
    if (!flows && run[reaction.flowing] != 0) finish_flow(run, reaction, is_last);
    run.set(run.track(reaction.flowing), flows ? 1 : 0);
  }

  // The reaction is rounded, not its counts: they move as if it had jumped a whole number of
  // times. That leaves them whole, and keeps every total that the reactions keep.
  // The last flow also takes away any fraction that an event has brought.
  void finish_flow(Run& run, const Switchable& reaction, bool is_last) const {
    const double extent = run[reaction.extent];
    double firings = extent;
    for (const auto& [state, amount] : reaction.transfers) {
      if (is_last && plan_.is_whole && state.id == plan_.count.id && std::abs(amount) == 1) {
        firings = amount * run[state];
      }
    }
    const double rest = round_without_bias(firings, run[plan_.stream]) - firings;
    run.set(reaction.extent, 0);
    for (const auto& [state, amount] : reaction.transfers) {
      const double count = run[state] + amount * rest;
      const double whole = std::round(count);
      const double drift = std::min(1e-12 * (std::abs(amount * extent) + std::abs(count)), 1e-3);
      run.set(run.track(state), std::abs(count - whole) < drift ? whole : count);
    }
  }

  Condition should_be_large_;
  Subscription count_;
  Track& large_;
  const Plan& plan_;
  const Instance& instance_;
};

}  // namespace

void let_switch(const Scope& scope, Reaction& reaction) {
  if (reaction.transfers.empty()) return;
  Model& model = scope.model();
  const Variable flowing = model.add_variable({"flowing", VariableInfo::Kind::derived});
  const Variable extent =
      model.state("extent of a flow of " + model.name(reaction.transfers.front().state));
  const Scope flows = scope.where(flowing);
  reaction.flowing = flowing;
  reaction.extent = extent;
  reaction.flows = flows.active();
  reaction.jumps = scope.where(!flowing).active();

  // Reading each other puts the counts and the extent into one block, whose steps keep them in
  // agreement to round-off. In several blocks they would part by the tolerance.
  std::vector<Expr> together{extent};
  for (const Reaction::Transfer& transfer : reaction.transfers) {
    together.emplace_back(transfer.state);
  }
  const Expr rate = reaction.rate + 0 * sum(together);
  add_flow(flows, extent, rate);
  for (const auto& [state, amount] : reaction.transfers) add_flow(flows, state, amount * rate);
}

void compile_switching(Compiler& compiler, const std::deque<Reaction>& all,
                       const Equations& equations, double small_count, Stream stream) {
  struct Count {
    Census::Plan plan;
    double largest_jump = 0;
    double all_jumps = 0;  ///< The most by which rounding can move it.
  };
  std::map<std::uint32_t, Count> counts;
  for (const Reaction& reaction : all) {
    if (!reaction.flowing || !reaction.extent) continue;
    const auto switchable = std::make_shared<Switchable>(
        Switchable{*reaction.flowing, *reaction.extent, reaction.transfers});
    if (reaction.label) switchable->transfers.push_back({reaction.label->count, 1});
    for (const auto& [state, amount] : reaction.transfers) {
      Count& count = counts[state.id];
      if (count.plan.reactions.empty()) count.plan.large = compiler.add_variable("large");
      count.plan.reactions.push_back(switchable);
      count.largest_jump = std::max(count.largest_jump, std::abs(amount));
      count.all_jumps += std::abs(amount);
      count.plan.is_whole =
          (count.plan.reactions.size() == 1 || count.plan.is_whole) && amount == std::round(amount);
    }
  }
  for (auto& [id, count] : counts) {
    Census::Plan& plan = count.plan;
    const double low = std::max(small_count * std::max(count.largest_jump, 1.0), count.all_jumps);
    plan.count = {id};
    plan.stream = stream;
    for (const auto& reaction : plan.reactions) {
      const double least_left = low - std::max(count.largest_jump, 1.0);
      reaction->needs.push_back({plan.count, plan.large, least_left, count.all_jumps});
    }
    plan.is_whole &= equations.term_count(plan.count) == plan.reactions.size();
    plan.binding = Condition::compile(compiler, plan.count >= select(plan.large, low, 2 * low), 1);
    compiler.add<Census>(std::move(plan));
  }
}

}  // namespace saltus::reactions
