#include <fmt/core.h>

#include <saltus/continuous/bodies/collider.hpp>
#include <saltus/continuous/bodies/moving_wall.hpp>
#include <saltus/core/compiler.hpp>
#include <saltus/core/crossings/expansion.hpp>
#include <saltus/core/crossings/switches.hpp>

namespace saltus::physics {
namespace {

class MovingWall final : public Component {
 public:
  struct Plan {
    Binding binding;
    std::uint32_t slot;
    Id id;
    std::string name;
  };

  MovingWall(Instance& instance, const Plan& plan)
      : Component({.stage = Stage::conditions}),
        inputs_(instance, *this, plan.binding),
        plan_(plan) {}

  void predict(Kernel& kernel, Change /*change*/) override {
    Collider& collider = collider_at(kernel.run(), plan_.slot);
    Patch patch = next_patch(kernel);
    if (!std::isfinite(magnitude_at(patch.polynomial(), 1))) fail(kernel);
    stretch(patch.polynomial(), 1 / patch.unit);
    const Polynomial offset = trimmed(patch.polynomial());
    // A sphere's own series holds for one time constant of the drag.
    const double duration = std::min(patch.limit * patch.unit, 1 / collider.engine().space().drag);
    collider.move_wall(kernel, plan_.id, offset, duration);
    const Time end = kernel.time() + duration;
    kernel.book(*this, end < inputs_.end(kernel) ? end : never);
  }

  Description describe() const override { return {"wall", plan_.name}; }

 private:
  Patch next_patch(Kernel& kernel) {
    Expansion curve(kernel, inputs_);
    const double longest = curve.end() - kernel.time();
    Patch patch;
    if (curve.as_polynomial(patch)) return patch;
    if (longest <= 0) return {.terms = {curve.value(kernel.time())}};
    double length = std::min(window_, longest);
    for (; !curve.fit(kernel.time(), length, patch); length /= 4) {
      if (kernel.now() + length == kernel.now() || length < smallest_number) fail(kernel);
    }
    if (length < longest || patch.limit < 1) window_ = 2 * length * patch.limit;
    if (curve.is_polynomial()) patch.limit = longest / patch.unit;
    return patch;
  }

  [[noreturn]] void fail(const Kernel& kernel) const {
    kernel.fail(Failure::invalid,
                fmt::format("the point of '{}' has no finite place and speed at t = {}", plan_.name,
                            kernel.now()));
  }

  Inputs inputs_;
  double window_ = 1;
  const Plan& plan_;
};

}  // namespace

void add_moving_walls(Compiler& compiler, const Blueprint& blueprint) {
  for (const Declaration& wall : blueprint.declarations) {
    if (!wall.offset || compiler.is_sliced()) continue;
    const Expr smooth = compiler.switches().quantity(wall.offset->expr(), {});
    compiler.add<MovingWall>({compiler.bind({smooth}), blueprint.slot, wall.first, wall.name});
  }
}

}  // namespace saltus::physics
