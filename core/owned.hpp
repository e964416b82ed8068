#pragma once

#include <functional>
#include <saltus/core/compiler.hpp>
#include <saltus/core/run.hpp>

namespace saltus {

/// Names an object of which every run has its own, read as `run[handle]`.
template <class Object>
class Owned {
 public:
  /// Each run starts with a copy of `initial`.
  explicit Owned(Model& model, Object initial = {}) : slot_(model.add_slot()) {
    model.declare([slot = slot_, initial = std::move(initial)](Compiler& compiler) {
      compiler.add<Holder>(initial, slot);
    });
  }

  Object& read(const Run& run) const { return static_cast<Holder&>(run.slot(slot_)).object; }

 private:
  struct Holder final : Component {
    using Plan = Object;
    Holder(Instance& /*instance*/, const Object& initial) : Component({}), object(initial) {}
    Description describe() const override { return {"object", "a user's object"}; }
    Object object;
  };

  std::uint32_t slot_;
};

}  // namespace saltus
