#include <fmt/core.h>

#include <saltus/core/compiler.hpp>
#include <saltus/core/events/timers.hpp>
#include <saltus/core/run.hpp>

namespace saltus {
namespace {

class Timer final : public Event {
 public:
  struct Plan {
    TimerSpec spec;
    Binding binding;
  };

  Timer(Instance& instance, const Plan& plan)
      : Event(instance, plan.spec, plan.binding), timing_(plan.spec) {}

  void predict(Kernel& kernel, Change /*change*/) override {
    const Condition::Reading scope = condition_.read(kernel);
    if (!scope.holds) {
      kernel.cancel(*this);
    } else if (scope.rose) {
      set(kernel, first_time(kernel));
    }
  }

  [[gnu::flatten]] void fire(Kernel& kernel) override {
    perform(kernel, next_);
    if (timing_.gap && !kernel.is_stopped()) set(kernel, next_ + gap(kernel, *timing_.gap));
  }

  Description describe() const override {
    const std::optional<Amount>& amount = timing_.gap ? timing_.gap : timing_.first;
    const Expr* expr = amount ? amount->expr() : nullptr;
    const std::string text = fmt::format("{} {}", timing_.gap ? "every" : "at",
                                         expr != nullptr ? instance_.text(*expr) : "...");
    return {"timer", name_or(text), text};
  }

  Description explain(Kernel& /*kernel*/) override { return describe(); }

 private:
  double gap(Kernel& kernel, const Amount& amount) const {
    const double length = amount(kernel.run());
    if (!(length >= 0)) refuse_gap(length);
    return length;
  }

  [[noreturn, gnu::noinline]] void refuse_gap(double length) const {
    throw ModelError(
        fmt::format("the gap of '{}' is {}; it must be 0 or more", describe().name, length));
  }

  Time first_time(Kernel& kernel) const {
    if (!timing_.first) return timing_.gap ? kernel.time() + gap(kernel, *timing_.gap) : never;
    const Time first{(*timing_.first)(kernel.run())};
    if (std::isnan(first.rounded)) {
      throw ModelError(fmt::format("the time of '{}' is not a number", describe().name));
    }
    if (with_slack(first.rounded) >= kernel.now()) return first;
    if (!timing_.gap) return never;
    const double length = gap(kernel, *timing_.gap);
    const double missed = std::floor((kernel.time() - first) / length);
    if (!std::isfinite(missed * length)) return length == 0 ? kernel.time() : never;
    const Time latest = first + missed * length + std::fma(missed, length, -(missed * length));
    return with_slack(latest.rounded) >= kernel.now() ? latest : latest + length;
  }

  [[gnu::always_inline]] void set(Kernel& kernel, const Time& time) {
    next_ = {time.rounded, time.remainder};
    if (time.rounded <= kernel.now()) {
      kernel.join_instant(*this);
    } else {
      kernel.book(*this, next_);
    }
  }

  const TimerSpec& timing_;
  Time next_;
};

TimerDeclaration declare(const Scope& scope, Action action, std::optional<Amount> first,
                         std::optional<Amount> gap) {
  Model& model = scope.model();
  const auto spec = std::make_shared<TimerSpec>(
      TimerSpec{{.active = scope.active(), .action = std::move(action), .turn = model.next_turn()},
                std::move(first),
                std::move(gap)});
  model.declare([spec](Compiler& compiler) {
    compiler.add<Timer>({*spec, Condition::compile(compiler, 1.0, spec->active)});
  });
  return {model, spec};
}

}  // namespace

TimerDeclaration at(const Scope& scope, Amount time, Action action) {
  return declare(scope, std::move(action), std::move(time), std::nullopt);
}

TimerDeclaration every(const Scope& scope, Amount gap, Action action) {
  return declare(scope, std::move(action), std::nullopt, std::move(gap));
}

}  // namespace saltus
