#include <saltus/discrete/reactions/rates.hpp>

namespace saltus::reactions {
namespace {

double if_finite(double total) { return total < infinity ? total : not_a_number; }

}  // namespace

Rates::Rates(const RateCode& code)
    : code_(code),
      slots_(code.initial),
      tree_(is_scanned() ? 0 : code.products.size()),
      is_stale_(is_scanned() ? 0 : code.steps.size()),
      stale_steps_(is_scanned() ? 0 : code.deepest + 1) {}

void Rates::refresh() {
  if (is_scanned() || 4 * changed_.size() > code_.products.size() + code_.steps.size()) {
    return refresh_all();
  }
  if (!code_.steps.empty()) spread_changes();
  std::size_t reached = 0;
  for (const std::uint32_t slot : changed_) {
    const std::span<const std::uint32_t> reactions = code_.products_reading[slot];
    reached += reactions.size();
    if (4 * reached > code_.products.size() + 64) return weigh_all();
    for (const std::uint32_t reaction : reactions) tree_.set(reaction, weight(reaction));
  }
  changed_.clear();
  total_ = if_finite(tree_.total());
}

void Rates::refresh_all() {
  for (const RateCode::Step& step : code_.steps) slots_[step.out] = step(slots_.data());
  if (!is_scanned()) return weigh_all();
  Scan<double> sums = scan();
  sums.steps = {};
  const double total = sums.add_up();
  total_ = sums.least >= 0 ? if_finite(total) : not_a_number;
}

void Rates::weigh_all() {
  changed_.clear();
  tree_.fill(code_.products.size(), [this](std::size_t reaction) { return weight(reaction); });
  total_ = if_finite(tree_.total());
}

inline void Rates::mark_readers(std::uint32_t slot) {
  for (const auto& [step, depth] : code_.steps_reading[slot]) {
    if (std::exchange(is_stale_[step], 1) != 0) continue;
    stale_steps_[depth].push_back(step);
    deepest_stale_ = std::max(deepest_stale_, depth);
  }
}

// Steps run in order of depth, so each runs once, and none waits for its neighbour. One that keeps
// its value, as a total population does through an infection, stops the change there.
void Rates::spread_changes() {
  deepest_stale_ = 0;
  for (const std::uint32_t slot : changed_) mark_readers(slot);
  for (std::uint32_t depth = 1; depth <= deepest_stale_; ++depth) {
    for (const std::uint32_t index : stale_steps_[depth]) {
      is_stale_[index] = 0;
      const RateCode::Step& step = code_.steps[index];
      const double value = step(slots_.data());
      if (value == std::exchange(slots_[step.out], value)) continue;
      if (step.is_factor) changed_.push_back(step.out);
      mark_readers(step.out);
    }
    stale_steps_[depth].clear();
  }
}

}  // namespace saltus::reactions
