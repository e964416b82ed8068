#include <fmt/core.h>

#include <saltus/continuous/guards/check.hpp>
#include <saltus/core/compiler.hpp>
#include <saltus/core/events/condition.hpp>
#include <saltus/core/expression/rewrite.hpp>

namespace saltus {
namespace {

class Check final : public Component {
 public:
  struct Plan {
    Binding binding;  ///< Of the violation.
    Expr condition;
    std::string text;
  };

  Check(Instance& instance, const Plan& plan)
      : Component({.turn = Turn::check, .stage = Stage::conditions}),
        violation_(instance, *this, plan.binding),
        plan_(plan),
        instance_(instance) {}

  void predict(Kernel& kernel, Change /*change*/) override {
    const Condition::Reading reading = violation_.read(kernel);
    undefined_ = reading.undefined;
    overdue_ = false;
    if (reading.holds || undefined_ || violation_.holds_now(kernel)) {
      kernel.join_instant(*this);
    } else {
      kernel.cancel(*this);
    }
  }

  void fire(Kernel& kernel) override {
    if (kernel.next_time() <= kernel.now()) return kernel.book(*this, kernel.time());
    if (!overdue_) broken_at_ = kernel.now();
    if (overdue_ || violation_.holds_now(kernel)) fail(kernel);
    // It holds at this instant and no later, which a run that ends here never sees. The event that
    // keeps it true may be located by other arithmetic, and so a little later.
    overdue_ = violation_.holds() || undefined_;
    if (overdue_) kernel.book(*this, just_after(kernel.now()) + grace * std::abs(kernel.now()));
  }

  Description describe() const override {
    return {"check", plan_.text.empty() ? instance_.text(plan_.condition) : plan_.text};
  }
  Description explain(Kernel& /*kernel*/) override { return describe(); }

 private:
  static constexpr double grace = 256 * epsilon;

  [[noreturn]] void fail(Kernel& kernel) const {
    if (undefined_) {
      kernel.fail(Failure::invalid,
                  fmt::format("the check '{}' is not a number after t = {:.9g}{}", describe().name,
                              kernel.now(), instance_.why_undefined(plan_.condition)));
    }
    constexpr std::size_t most_named = 6;
    std::vector<Expr> leaves = leaves_of({&plan_.condition, 1});
    leaves.resize(std::min(leaves.size(), most_named));
    std::string values;
    for (const Expr& leaf : leaves) {
      values += fmt::format("{}{} = {:g}", values.empty() ? ", where " : ", ",
                            instance_.name(leaf.variable()),
                            kernel.value(instance_.track(leaf.variable())));
    }
    throw RunError(
        Failure::check, broken_at_,
        fmt::format("the check '{}' fails at t = {:.9g}{}", describe().name, broken_at_, values));
  }

  Condition violation_;
  bool undefined_ = false;
  bool overdue_ = false;
  double broken_at_ = 0;
  const Plan& plan_;
  const Instance& instance_;
};

}  // namespace

void check(const Scope& scope, const Expr& condition, std::string text) {
  scope.model().declare(
      [active = scope.active(), condition, text = std::move(text)](Compiler& compiler) {
        compiler.add<Check>({Condition::compile(compiler, !condition, active), condition, text});
      });
}

}  // namespace saltus
