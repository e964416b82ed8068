#include <algorithm>
#include <saltus/core/compiler.hpp>
#include <saltus/core/crossings/departure.hpp>
#include <saltus/core/events/condition.hpp>
#include <saltus/discrete/processes/lookout.hpp>
#include <saltus/discrete/processes/vigil.hpp>

namespace saltus {
namespace {

bool is_number(const Filling& input) { return input.track == nullptr; }

std::pmr::vector<Track*> tracks_of(std::span<const Filling> inputs, std::span<Track> numbers,
                                   Pool& pool) {
  std::pmr::vector<Track*> tracks(&pool);
  tracks.reserve(inputs.size());
  auto next = numbers.begin();
  for (const Filling& input : inputs) {
    if (is_number(input)) next->constant = input.number;
    tracks.push_back(is_number(input) ? &*next++ : input.track);
  }
  return tracks;
}

}  // namespace

class Lookout::Predictor final : public Component {
 public:
  struct Plan {
    Binding binding;
  };

  Predictor(Instance& instance, const Plan& plan)
      : Component({.stage = Stage::conditions}), condition_(instance, *this, plan.binding) {}

  static Predictor& of(const Instance& instance) {
    return static_cast<Predictor&>(instance.slot(0));
  }

  void predict(Kernel& kernel, Change /*change*/) override {
    const Condition::Reading reading = condition_.read(kernel);
    const Start began = std::exchange(start, Start::plain);
    const bool at_once = began == Start::close;
    const bool rose = reading.rose || (began != Start::plain && condition_.holds_now(kernel));
    is_undefined = reading.undefined;
    // What the boundaries can tell is asked of them at each turn: an earlier one may move a curve.
    const bool is_gone = rose && !reading.holds && !condition_.holds_now(kernel);
    passed_at_ = is_gone ? kernel.now() : not_a_number;
    if (rose) {
      rose_at_ = kernel.now();
      const auto is_passing = [&](const Track* side) {
        return side->passing_wave == kernel.wave();
      };
      const bool arrives =
          began == Start::arrival || std::ranges::any_of(condition_.tracks(), is_passing);
      lookout->post_.met(*lookout, arrives ? Start::arrival : Start::plain);
    }
    const bool is_due = (std::exchange(lingers_, false) && reading.holds) || rose;
    if (is_due && reading.holds && !at_once && linger(kernel)) return;
    if (is_due) wake(at_once);
    kernel.book(*this, reading.undefined ? just_after(kernel.now()) : never);
  }

  void fire(Kernel& kernel) override {
    lingers_ ? kernel.touch(*this, Change::smooth) : lookout->post_.undefined(*lookout);
  }

  bool holds(Kernel& kernel) const {
    return condition_.holds() || passed_at_ == kernel.now() || condition_.holds_now(kernel);
  }

  Description describe() const override {
    return {"wait", to_text(lookout->pattern_, lookout->inputs_)};
  }

  Lookout* lookout = nullptr;
  Start start = Start::plain;
  bool is_undefined = false;

 private:
  void wake(bool at_once) const {
    for (Watch* watch = lookout->line.first(); watch != nullptr;
         watch = Line<Watch>::after(*watch)) {
      watch->actor().nudge(at_once);
    }
  }

  // Guards that began to look at different times may place one crossing a few ulps apart. This
  // holds out for the others, so that events come first and waits end in the order that they began.
  bool linger(Kernel& kernel) {
    const double limit = rose_at_ + 1024 * resolution_at({rose_at_});
    if (kernel.is_sliced() || kernel.next_time() > limit) return false;
    for (const Filling& input : lookout->inputs_) {
      if (is_number(input)) continue;
      for (const Subscription* link = input.track->readers; link != nullptr; link = link->next()) {
        const Component& other = link->reader();
        const bool is_guard = other.traits().turn == Turn::internal && !other.traits().passive;
        const double due = other.due().rounded;
        if (!is_guard || !other.is_booked() || due <= kernel.now() || due > limit) continue;
        kernel.book(*this, other.due());
        return lingers_ = true;
      }
    }
    return false;
  }

  Condition condition_;
  double passed_at_ = not_a_number;
  double rose_at_ = not_a_number;
  bool lingers_ = false;
};

void Lookout::declare(Model& model, const Expr& condition) {
  model.declare([condition, slot = model.add_slot()](Compiler& compiler) {
    compiler.add<Predictor>({Condition::compile(compiler, condition, 1.0)}, slot);
  });
}

Lookout::Lookout(Scheduler& scheduler, Post& post, const Question& question, Start start)
    : post_(post),
      pattern_(question.pattern),
      inputs_(question.inputs.begin(), question.inputs.end(), &scheduler.pool()),
      numbers_(static_cast<std::size_t>(std::ranges::count_if(inputs_, is_number)),
               &scheduler.pool()),
      instance_(scheduler.kernel(), pattern_.program(scheduler.kernel().is_sliced()),
                tracks_of(inputs_, numbers_, scheduler.pool()), &scheduler.pool()) {
  Predictor::of(instance_).lookout = this;
  Predictor::of(instance_).start = start;
}

bool Lookout::holds() const { return Predictor::of(instance_).holds(instance_.kernel()); }

bool Lookout::is_unmet() const { return !Predictor::of(instance_).is_undefined && !holds(); }

}  // namespace saltus
