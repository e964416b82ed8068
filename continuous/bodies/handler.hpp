#pragma once

#include <saltus/continuous/bodies/bodies.hpp>

namespace saltus::physics {

/// An `on_hit` in a run. It keeps the instant's collisions that match, and fires once for each in
/// its turn among the other events, unless the bodies cannot wait for that.
class Handler final : public Component {
 public:
  struct Plan {
    HitSpec spec;
    Binding scope;
  };

  Handler(Instance& instance, const Plan& plan);

  /// True if it keeps this collision. It must then join the instant, or catch up.
  bool hear(const Hit& hit);

  /// Runs now for all that it has kept.
  void catch_up(Kernel& kernel);

  void predict(Kernel& kernel, Change change) override;
  void fire(Kernel& kernel) override;
  Description describe() const override;

 private:
  void run_next(Kernel& kernel);

  Condition scope_;
  std::vector<Hit> hits_;
  std::size_t handled_ = 0;  ///< Of those.
  const HitSpec& spec_;
  const Instance& instance_;
};

}  // namespace saltus::physics
