#include <fmt/core.h>

#include <saltus/core/run.hpp>
#include <saltus/discrete/reactions/sliced_network.hpp>

namespace saltus::reactions {
namespace {

constexpr std::size_t most_jumps_in_a_tick = 10'000'000;

}  // namespace

void SlicedNetwork::fire(Kernel& kernel) {
  kernel.touch(*this, Change::jump);
  if (due_jumps_.empty() && std::isnan(total_)) return mend_rates(kernel);
  if (catch_up(kernel)) return;
  const std::uint32_t index = due_jumps_.back();
  due_jumps_.pop_back();
  rates_.refresh();
  if (!finds_nobody(kernel.run(), plan_.jumps[index])) perform(kernel, index);
  if (due_jumps_.empty()) kernel.cancel(*this);
}

bool SlicedNetwork::catch_up(Kernel& kernel) {
  if (due_jumps_.empty()) {
    const double tick = with_slack(kernel.now());
    for (Time time = next_due(); time.rounded <= tick; time = next_due()) {
      if (due_jumps_.size() == most_jumps_in_a_tick) {
        kernel.fail(Failure::cascade,
                    fmt::format("over {} jumps fall on the tick at t = {}. Shorten the slice, or "
                                "let the reactions leap",
                                most_jumps_in_a_tick, kernel.now()));
      }
      due_jumps_.push_back(static_cast<std::uint32_t>(rates_.find(next_.pick * total_)));
      draw_next(time);
    }
    std::reverse(due_jumps_.begin(), due_jumps_.end());
  }
  if (!due_jumps_.empty()) kernel.join_instant(*this);
  return due_jumps_.empty();
}

void SlicedNetwork::retime(Kernel& kernel) {
  if (!is_booked() && rates_.total() == total_) book_jump(kernel);
  Network::retime(kernel);
}

// The network holds the curves at their old values, so only the declared rate can tell.
bool SlicedNetwork::finds_nobody(const Run& run, const Plan::Jump& jump) const {
  const auto is_short = [&](const Reaction::Transfer& transfer) {
    return transfer.amount < 0 && run[transfer.state] + transfer.amount < 0;
  };
  return std::any_of(jump.to_curves.begin(), jump.to_curves.end(), is_short) &&
         run[jump.declared.rate] <= 0;
}

}  // namespace saltus::reactions
