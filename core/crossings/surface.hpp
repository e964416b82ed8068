#pragma once

#include <saltus/core/crossings/boundary.hpp>
#include <saltus/core/crossings/search.hpp>
#include <saltus/core/events/pace.hpp>

namespace saltus {

/// A boundary under next event: it predicts its next crossing, and books it on the calendar.
class Surface final : public Boundary {
 public:
  Surface(Instance& instance, const Plan& plan);

  void predict(Kernel& kernel, Change change) override;
  void fire(Kernel& kernel) override;
  void close_in(Kernel& kernel) override;
  Description describe() const override;
  bool is_pushed_through(const SinceBlock& block) const override;

  /// Ends a slide toward the given side.
  void let_go(Kernel& kernel, double side);

 private:
  /// What only a relay needs.
  struct Relay {
    Track* sliding = nullptr;
    Pace pace;
    std::uint64_t released_in = 0;
    double lean = 0;
  };

  void wake(Kernel& kernel);
  void start_wave(const Kernel& kernel);
  Outlook search(Kernel& kernel, Stance stance);
  void flip_to(Kernel& kernel, double side);
  bool keeps_sliding(Kernel& kernel, Change change);
  bool is_within_tolerance(Kernel& kernel);
  bool is_all_but_due(const Kernel& kernel) const;
  void take(Kernel& kernel, const Outlook& outlook, Change change, bool woken);
  void pass_with_inner_sides(Kernel& kernel);
  void count_flip(Kernel& kernel);

  Threshold threshold_;  ///< The gap, if it is one, while the steady inputs stay as they are.
  double residual_ = 0;
  double last_residual_ = -1;
  double window_ = 1;
  double woken_remainder_ = 0;  ///< Keeps the crossing's exact time, whoever else wakes it.
  double arrived_with_speed_at_ = not_a_number;
  std::uint64_t wave_ = 0;  ///< Of the latest prediction, to which the next three belong.
  std::uint8_t flips_ = 0;
  Change change_ = Change::smooth;
  bool stalled_ = false;
  bool slow_ = false;
  bool woken_ = false;
  std::uint16_t faint_bounces_ = 0;  ///< In a row.
  Change postponed_ = Change::smooth;
  Outlook::Wake wake_ = Outlook::Wake::resume;
  Relay* relay_ = nullptr;
};

}  // namespace saltus
