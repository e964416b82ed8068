#pragma once

#include <saltus/core/curves/proxy.hpp>
#include <saltus/core/kernel/instance.hpp>

namespace saltus {

/// A component that writes one variable, at times from a function that can only be sampled.
class SampledSource : public Component {
 public:
  void revive(Kernel& kernel) override;

 protected:
  /// How closely a user's function is followed.
  static constexpr Tolerance function_tolerance{1e-13, 1e-300};

  SampledSource(Instance& instance, Variable variable);

  /// Publishes the function of age from now, as far as one piece goes, and books the next piece.
  /// Under time slicing it holds the present value.
  void publish_samples(Kernel& kernel, const std::function<double(double)>& function,
                       const Time& limit, const Tolerance& tolerance, Change change);

  /// Replaces the booking, which keeps a run alive only if more than observers read the variable.
  void wake_at(Kernel& kernel, const Time& time);

  /// What it reads.
  virtual std::vector<const Track*> sources() const { return {}; }

  Track& track_;
  const std::string& name_;

 private:
  Proxy proxy_;
};

}  // namespace saltus
