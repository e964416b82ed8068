#include <forward_list>
#include <saltus/discrete/processes/vigil.hpp>

namespace saltus {
namespace {

class SteadyVigil final : public Vigil, public Component {
 public:
  SteadyVigil(Scheduler& scheduler, const Question& question)
      : Vigil(scheduler, question),
        Component({.stage = Stage::conditions}),
        subscriptions_(&scheduler.pool()) {
    for (const Filling& input : question.inputs.subspan(1)) {
      if (input.track == nullptr) continue;
      subscriptions_.emplace_front(*input.track, *this);
      if (input.track->writer != nullptr) input.track->writer->revive(scheduler.kernel());
    }
  }

  void predict(Kernel& /*kernel*/, Change /*change*/) override {
    if (is_uniform()) return let_one_in();
    if (is_ordered()) {
      while (!sleepers_.empty() && is_met(first_sleeper())) wake(first_sleeper());
      return;
    }
    std::pmr::vector<Watch*> met(&scheduler_.pool());
    for (const Ranking::Entry& entry : sleepers_.entries()) {
      auto* const watch = static_cast<Watch*>(entry.wait);
      if (is_met(*watch)) met.push_back(watch);
    }
    for (Watch* watch : met) wake(*watch);
  }

  bool holds(Watch& watch) override {
    if (is_met(watch)) return true;
    if (sleepers_.contains(watch)) return false;
    // In a uniform line it goes back ahead of all who have never been woken.
    const auto seniority = static_cast<double>(watch.actor().seniority());
    is_uniform() ? sleepers_.push(watch, seniority) : put_to_sleep(watch);
    return false;
  }

  Description describe() const override { return {"wait", shared_text()}; }

 private:
  /// Holds the place in the instant of the first sleeper, who is woken only if the condition lasts
  /// until then. So a long line for one thing costs no more than a short one.
  struct Usher final : Component {
    explicit Usher(SteadyVigil& served) : Component({.passive = true}), vigil(served) {}

    void stand_in(Kernel& kernel, const Actor& actor) {
      kernel.cancel(*this);
      set_turn(Turn::scheduled, actor.seniority());
      kernel.join_instant(*this);
    }
    void fire(Kernel& /*kernel*/) override { vigil.let_one_in(); }
    Description describe() const override { return vigil.describe(); }

    SteadyVigil& vigil;
  };

  void let_one_in() {
    if (sleepers_.empty() || !is_met(first_sleeper())) return;
    wake(first_sleeper());
    if (!sleepers_.empty()) usher_.stand_in(scheduler_.kernel(), first_sleeper().actor());
  }

  void take_in(Watch& watch, Verdict verdict) override {
    is_uniform() ? sleepers_.push(watch, infinity) : put_to_sleep(watch);
    if (verdict == Verdict::close) scheduler_.kernel().touch(*this, Change::jump);
  }

  void let_out(Watch& watch) noexcept override {
    if (sleepers_.contains(watch)) sleepers_.remove(watch);
  }

  void dispose() noexcept override {
    scheduler_.kernel().retire(std::array<Component*, 2>{this, &usher_});
    scheduler_.pool().destroy(this);
  }

  bool is_met(const Watch& watch) {
    const double value = evaluate(pattern_.formula(), watch);
    if (std::isnan(value)) fail(watch);
    return value != 0;
  }

  std::pmr::forward_list<Subscription> subscriptions_;
  Usher usher_{*this};
};

}  // namespace

Vigil* make_steady_vigil(Scheduler& scheduler, const Question& question) {
  return scheduler.pool().make<SteadyVigil>(scheduler, question);
}

}  // namespace saltus
