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
    const bool at_once = std::exchange(is_close, false);
    passed_at_ = reading.rose && !reading.holds ? kernel.now() : not_a_number;
    if (reading.rose) {
      rose_at_ = kernel.now();
      lookout->post_.met(*lookout);
    }
    const bool is_due = (std::exchange(lingers_, false) && reading.holds) || reading.rose;
    if (is_due && reading.holds && !at_once && linger(kernel)) return;
    if (is_due || (at_once && condition_.holds_now(kernel))) wake(at_once);
    // Between ticks nothing is predicted, so a booking that never comes due keeps the run alive.
    const Time idle = kernel.is_sliced() ? Time{std::numeric_limits<double>::max()} : never;
    kernel.book(*this, reading.undefined ? just_after(kernel.now()) : idle);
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
  bool is_close = false;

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

Lookout::Lookout(Scheduler& scheduler, Post& post, const Question& question, bool is_close)
    : post_(post),
      pattern_(question.pattern),
      inputs_(question.inputs.begin(), question.inputs.end(), &scheduler.pool()),
      numbers_(static_cast<std::size_t>(std::ranges::count_if(inputs_, is_number)),
               &scheduler.pool()),
      instance_(scheduler.kernel(), pattern_.program(scheduler.kernel().is_sliced()),
                tracks_of(inputs_, numbers_, scheduler.pool()), &scheduler.pool()) {
  Predictor::of(instance_).lookout = this;
  Predictor::of(instance_).is_close = is_close;
}

bool Lookout::holds() const { return Predictor::of(instance_).holds(instance_.kernel()); }

}  // namespace saltus
