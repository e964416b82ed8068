#include <algorithm>
#include <saltus/discrete/processes/vigil.hpp>

namespace saltus {

void Watch::begin() {
  Scheduler& scheduler = actor_->scheduler();
  // A prediction is slow, and one that was over at once is likely to be made again.
  const bool is_circling = actor_->traits().turn == Turn::continued;
  scheduler.count_step("waits for conditions", is_circling ? 16 : 1);
  const Question& question = *question_;
  const Verdict verdict = judge(scheduler.kernel(), question.pattern, question.inputs);
  if (verdict == Verdict::met) return actor_->finish(*this);
  Vigil::of(scheduler, question).add(*this, question.inputs, verdict);
}

void Watch::withdraw() noexcept {
  if (vigil_ != nullptr) vigil_->remove(*this);
}

bool Watch::holds() { return vigil_->holds(*this); }

std::string Watch::describe() const { return "'" + vigil_->text(*this) + "'"; }

double Until::enter(Actor& actor) {
  if (!condition_) throw ModelError("a call of 'until' can be awaited only once");
  const Expr condition = *std::exchange(condition_, std::nullopt);
  const std::unique_ptr<BoundPattern> bound =
      actor.scheduler().patterns().bind({}, {&condition, 1});
  std::vector<Filling> inputs;
  for (Track* track : bound->tracks) {
    const bool is_constant = std::ranges::any_of(
        bound->constants, [&](const Track& constant) { return &constant == track; });
    inputs.push_back(is_constant ? Filling{.number = track->constant} : Filling{track});
  }
  Watch::enter(actor, {*bound->pattern, inputs, bound->groups});
  return infinity;
}

}  // namespace saltus
