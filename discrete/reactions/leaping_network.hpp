#pragma once

#include <saltus/discrete/reactions/network.hpp>

namespace saltus::reactions {

/// Tau-leaping. Reactions whose counts are all large fire Poisson numbers of times at the end of
/// each leap. The rest are *rare*: the first of them to jump ends the leap. Where a leap would not
/// pay, the network takes exact jumps for a while.
class LeapingNetwork final : public Network {
 public:
  LeapingNetwork(Instance& instance, const Plan& plan);

  void fire(Kernel& kernel) override;
  Description explain(Kernel& kernel) override;

 private:
  /// One reaction over the leap.
  struct Course {
    double bound;        ///< Its rate as the network had it at the start.
    double first, last;  ///< Its true rate at the two ends.
    double firings;
    bool is_rare;
  };

  /// What the reactions that leap do to one count in a unit of time.
  struct Traffic {
    double gains, losses;
    double count;  ///< At the start.
  };

  bool catch_up(Kernel& kernel) override;
  void retime(Kernel& kernel) override;
  void review(Kernel& kernel) override;

  bool plan_leap(Kernel& kernel);
  bool is_rare(std::size_t index) const;
  Ceiling::Shares shares_of(std::size_t index) const;
  bool rates_hold_over(Kernel& kernel, double length);
  void land(Kernel& kernel, const Time& time);
  std::size_t choose_rare() const;

  std::vector<Course> courses_;
  std::vector<Traffic> traffic_;
  std::vector<Ceiling::Shares> shares_;
  std::vector<double> slots_ahead_;
  double stride_ = 0;  ///< The leap ends on a multiple of it, or sooner.
  double length_ = 0;  ///< What `Course::last` looks ahead by.
  double rare_total_ = 0;
  bool is_leaping_ = false;
  bool ends_in_jump_ = false;
};

}  // namespace saltus::reactions
