#pragma once

#include <saltus/discrete/reactions/network.hpp>

namespace saltus::reactions {

/// A network under time slicing. All of a slice's jumps are drawn from the rates at its start, and
/// happen on the tick that ends it. One whose rate the earlier ones have taken to 0 is dropped.
class SlicedNetwork final : public Network {
 public:
  using Network::Network;

  void fire(Kernel& kernel) override;

 private:
  bool catch_up(Kernel& kernel) override;
  void retime(Kernel& kernel) override;
  bool finds_nobody(const Run& run, const Plan::Jump& jump) const;

  std::vector<std::uint32_t> due_jumps_;  ///< The next is last.
};

}  // namespace saltus::reactions
