#include <fmt/core.h>

#include <algorithm>
#include <saltus/continuous/guards/when.hpp>
#include <saltus/core/compiler.hpp>
#include <saltus/core/crossings/boundary.hpp>
#include <saltus/core/expression/rewrite.hpp>

namespace saltus {
namespace {

class When final : public Event {
 public:
  struct Plan {
    EventSpec spec;
    Binding binding;
    Expr condition;
  };

  When(Instance& instance, const Plan& plan)
      : Event(instance, plan.spec, plan.binding), plan_(plan) {}

  [[gnu::flatten]] void predict(Kernel& kernel, Change /*change*/) override {
    const Condition::Reading reading = condition_.read(kernel);
    undefined_ = reading.undefined;
    if (reading.rose) {
      task_ = Task::perform;
      __builtin_prefetch(&spec_.label);  // In a large model the plan is far from the run's memory.
      return kernel.join_instant(*this);
    }
    if (!reading.holds) fired_ = false;
    if (!reading.active || task_ != Task::perform) plan_next(kernel);
  }

  void fire(Kernel& kernel) override {
    const Task task = std::exchange(task_, Task::none);
    if (task == Task::fail) {
      kernel.fail(
          Failure::invalid,
          fmt::format("the condition of '{}' is not a number after t = {:.9g}{}", describe().name,
                      kernel.now(), instance_.why_undefined(plan_.condition)));
    }
    const std::uint64_t assigned = kernel.run().curves_assigned();
    block_ = {kernel.now(), kernel.wave(), false};
    if (task == Task::perform) {
      last_gap_ = kernel.time() - pace_.last();
      perform(kernel, kernel.time());
    } else {
      end_pile_up(kernel);
    }
    block_.assigned_a_curve = kernel.run().curves_assigned() != assigned;
    fired_ = true;
    kernel.settle();
    if (task_ != Task::perform) plan_next(kernel);
  }

  Description describe() const override {
    const std::string text = "when " + instance_.text(plan_.condition);
    return {task_ == Task::settle ? "pile-up" : "event", name_or(text), text};
  }

  Description explain(Kernel& /*kernel*/) override {
    std::string watched;
    for (const Expr& leaf : leaves_of({&plan_.condition, 1})) {
      if (instance_.program().symbols.variables[leaf.variable().id].kind !=
          VariableInfo::Kind::parameter) {
        watched += (watched.empty() ? "watches " : ", ") + instance_.name(leaf.variable());
      }
    }
    const Description event = describe();
    return {"guard", event.name, spec_.label ? event.detail + "; " + watched : watched};
  }

 private:
  enum class Task : std::uint8_t { none, perform, settle, fail };

  /// A pile-up with gaps of zero waits for the rest of the instant, which may yet end it.
  void plan_next(Kernel& kernel) {
    if (undefined_) {
      task_ = Task::fail;
      kernel.book(*this, just_after(kernel.now()));
    } else if (fired_ && is_pushed_through(kernel)) {
      task_ = Task::settle;
      kernel.book(*this, kernel.time());
    } else {
      task_ = Task::none;
      kernel.cancel(*this);
    }
  }

  [[gnu::noinline]] bool is_pushed_through(const Kernel& kernel) const {
    // On ticks a gap is never exactly on its boundary, so there is only `settle` to offer.
    const bool applies = kernel.is_sliced() ? spec_.settle && kernel.now() > block_.time &&
                                                  settled_at_ != block_.time
                                            : kernel.now() == block_.time;
    if (!applies || (kernel.is_sliced() && !condition_.holds())) return false;
    // The last gap of a pile-up may be too short for the guard to leave its error band.
    const bool is_last = last_gap_ > 0 && last_gap_ <= 256 * epsilon * std::abs(kernel.now());
    if (is_last && pace_.is_descending() && condition_.holds()) return true;
    // An `==` is false again beyond its boundary, and only a dead stop tells that from a touch.
    const SinceBlock block{block_.time, block_.wave, block_.assigned_a_curve && condition_.holds()};
    return std::ranges::any_of(condition_.tracks(), [&](const Track* track) {
      const Boundary* boundary = Boundary::of(*track);
      return boundary != nullptr && boundary->is_pushed_through(block);
    });
  }

  Task task_ = Task::none;
  bool undefined_ = false;
  bool fired_ = false;  ///< And the condition has held since.
  SinceBlock block_{};
  double last_gap_ = infinity;
  const Plan& plan_;
};

}  // namespace

WhenDeclaration when(const Scope& scope, const Expr& condition, Action action) {
  Model& model = scope.model();
  const auto spec = std::make_shared<EventSpec>(
      EventSpec{.active = scope.active(), .action = std::move(action), .turn = model.next_turn()});
  model.declare([spec, condition](Compiler& compiler) {
    compiler.add<When>({*spec, Condition::compile(compiler, condition, spec->active), condition});
  });
  return {model, spec};
}

Outcome run_until(Simulation& simulation, const Expr& condition, double limit) {
  Model watch;
  std::vector<Track*> imports{&simulation.track(clock_time)};
  const Expr imported = Rewriter([&](const Expr& node) -> Expr {
    if (!node.is_variable() || node.variable().id == clock_time.id) return node;
    const Track* track = imports.emplace_back(&simulation.track(node.variable()));
    return watch.import(simulation.instance().name(node.variable()), track->moves);
  })(condition);
  when(watch, imported, [](Run& run) { run.pause(); });
  const Instance instance(simulation.kernel(), watch.program(simulation.kernel().is_sliced()),
                          imports);
  return simulation.run_until(limit);
}

}  // namespace saltus
