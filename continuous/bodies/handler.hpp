#pragma once

#include <saltus/continuous/bodies/bodies.hpp>

namespace saltus::physics {

/// An `on_hit` in a run. It keeps the instant's collisions that match, and fires once for each in
/// its turn among the other events.
class Handler final : public Component {
 public:
  struct Plan {
    HitSpec spec;
    Binding scope;
  };

  Handler(Instance& instance, const Plan& plan);

  /// True if it will fire for this collision.
  bool hear(Kernel& kernel, const Hit& hit);

  void predict(Kernel& kernel, Change change) override;
  void fire(Kernel& kernel) override;
  Description describe() const override;

 private:
  Condition scope_;
  std::vector<Hit> hits_;
  std::size_t handled_ = 0;  ///< Of those.
  const HitSpec& spec_;
  const Instance& instance_;
};

}  // namespace saltus::physics
