#pragma once

#include <saltus/core/crossings/expansion.hpp>

namespace saltus::reactions {

/// Something that a network's rates read, and that tells the network when it changes.
class Source : public Component {
 public:
  /// The sources that have news for a network.
  struct Inbox {
    Component& reader;
    std::vector<Source*> unread;
  };

  std::uint32_t slot() const { return slot_; }

  double read() {
    is_unread_ = false;
    return value_;
  }

 protected:
  Source(const Traits& traits, Inbox& inbox, std::uint32_t slot)
      : Component(traits), inbox_(inbox), slot_(slot) {}

  void announce(Kernel& kernel, double value) {
    value_ = value;
    if (!std::exchange(is_unread_, true)) inbox_.unread.push_back(this);
    kernel.touch(inbox_.reader, Change::jump);
  }

 private:
  Inbox& inbox_;
  double value_ = 0;
  std::uint32_t slot_;
  bool is_unread_ = false;
};

/// Bounds a factor that varies between jumps, a window of time at a time. The network proposes
/// jumps at the bound, and keeps each with the share of it that the factor has then. This thinning
/// (Lewis and Shedler) is exact however loose the bound, so windows only decide the cost.
class Ceiling final : public Source {
 public:
  struct Plan {
    Binding binding;  ///< The factor, negated while `turned` is 1.
    Variable turned;
    std::uint32_t slot = 0;
  };

  Ceiling(Instance& instance, const Plan& plan, Inbox& inbox);

  void predict(Kernel& kernel, Change change) override;
  void fire(Kernel& kernel) override;
  Description describe() const override { return {"ceiling", "a rate that varies"}; }

  /// Whether to keep a jump that is proposed now.
  bool keeps(Kernel& kernel, Random& random);

  /// A factor at 0 is bounded as about to be positive. If the rest of its rate is negative, this
  /// has it bounded the other way. False if it is not at 0.
  bool turn_over(Kernel& kernel);

  /// How long the bound still holds.
  double time_left(const Kernel& kernel) const { return end_ - kernel.time(); }

  /// The factor's share of the bound over a stretch from now.
  struct Shares {
    double first = 1, last = 1;
    double spread = 0;  ///< At least the gap between its lowest and highest.
  };
  Shares shares(Kernel& kernel, double length);

 private:
  struct Window {
    double bound;
    double length;
  };

  Window choose_window(Expansion& factor, const Time& now, double available);
  std::optional<Window> try_window(Expansion& factor, const Time& now, double length) const;
  double slack() const;
  double present_value(Kernel& kernel) const;

  Inputs inputs_;
  Track& turned_;
  const Tolerance& tolerance_;
  Time start_, end_ = never;
  double bound_ = 0;
  double window_ = 1;
  double peak_ = 0;
  int refusals_ = 0;
  bool is_flat_ = true;  ///< The factor equals its bound.
};

}  // namespace saltus::reactions
