#include <saltus/continuous/bodies/handler.hpp>

namespace saltus::physics {
namespace {

/// The hit as the handler would see it, in either order. The earlier body comes first if both fit.
std::optional<Hit> match(const HitSpec& spec, Hit hit) {
  const auto turn_round = [&] {
    std::swap(hit.first, hit.second);
    for (double& part : hit.normal) part = 0 - part;
  };
  if (hit.first.id > hit.second.id) turn_round();
  for (int order = 0; order < 2; ++order, turn_round()) {
    const auto first = spec.first.find(hit.first.id);
    const auto second = spec.second.find(hit.second.id);
    if (first && second)
      return Hit{hit.first, hit.second, hit.impulse, hit.normal, *first, *second};
  }
  return std::nullopt;
}

}  // namespace

Handler::Handler(Instance& instance, const Plan& plan)
    : Component({.turn = Turn{static_cast<std::uint32_t>(Turn::first_declared) + plan.spec.turn},
                 .stage = Stage::conditions}),
      scope_(instance, *this, plan.scope),
      spec_(plan.spec),
      instance_(instance) {}

bool Handler::hear(const Hit& hit) {
  const std::optional<Hit> seen = scope_.holds() ? match(spec_, hit) : std::nullopt;
  if (seen) hits_.push_back(*seen);
  return seen.has_value();
}

void Handler::catch_up(Kernel& kernel) {
  kernel.cancel(*this);
  while (!hits_.empty() && !kernel.is_stopped()) {
    run_next(kernel);
    kernel.settle();
  }
}

void Handler::predict(Kernel& kernel, Change /*change*/) {
  if (scope_.read(kernel).holds) return;
  hits_.clear();
  handled_ = 0;
  kernel.cancel(*this);
}

void Handler::fire(Kernel& kernel) {
  if (handled_ + 1 < hits_.size()) kernel.join_instant(*this);
  run_next(kernel);
}

void Handler::run_next(Kernel& kernel) {
  const Hit hit = hits_[handled_++];
  if (handled_ == hits_.size()) {
    hits_.clear();
    handled_ = 0;
  }
  const auto act = [this, &hit](Run& run) {
    if (spec_.action) spec_.action(run, hit);
  };
  spec_.label ? kernel.run().log(*spec_.label, act) : act(kernel.run());
}

Description Handler::describe() const {
  if (spec_.label) return {"event", instance_.name(spec_.label->count)};
  return {"event", spec_.description.empty() ? "when hit" : spec_.description};
}

}  // namespace saltus::physics
