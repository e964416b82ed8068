#pragma once

#include <saltus/continuous/triggers/plan.hpp>
#include <saltus/core/kernel/inputs.hpp>

namespace saltus::triggers {

class Queue;

/// Follows one trigger's condition in a run, and tells the queue when it turns true or false.
/// On a boundary the condition has one value at the instant and may have another just after it.
class Watcher final : public Component {
 public:
  using Plan = TriggerPlan;

  Watcher(Instance& instance, const Plan& plan);

  void predict(Kernel& kernel, Change change) override;
  Description describe() const override;
  Description explain(Kernel& kernel) override;

  const Plan& plan() const { return plan_; }

  /// An assignment may have put the condition on a boundary. If the curve then leaves for the side
  /// that it came from, no side changes, so only this call tells of the instant between.
  void look_again(Kernel& kernel);

  bool is_one_comparison() const;

  bool holds_after() const { return holds_after_; }

  /// Whether the gap of one of its comparisons sets off from rest, judged over so long a time.
  bool is_at_rest(const Kernel& kernel, double duration) const;

 private:
  enum class Moment : std::uint8_t {
    passing,  ///< As a boundary is met. Under time slicing, that was somewhere since the last tick.
    now,
    after
  };

  bool evaluate(Kernel& kernel, Moment moment) const;
  void observe(Kernel& kernel, bool holds);

  Inputs inputs_;
  const Plan& plan_;
  const Instance& instance_;
  Queue* queue_ = nullptr;  ///< Null until the start.
  bool holds_;              ///< As the queue was last told.
  bool holds_after_;        ///< Just after the latest prediction.

  /// The latest instant at which it came to a boundary. Later, a gap that is still within its
  /// error band has left the boundary all the same.
  double arrived_at_ = not_a_number;
};

}  // namespace saltus::triggers
