#include <functional>
#include <saltus/discrete/reactions/rates.hpp>

namespace saltus::reactions {
namespace {

constexpr std::uint32_t word_bits = 64;

double if_finite(double total) { return total < infinity ? total : not_a_number; }

}  // namespace

Rates::Rates(const RateCode& code)
    : code_(code),
      slots_(code.initial),
      tree_(is_scanned() ? 0 : code.products.size()),
      stale_steps_(is_scanned() ? 0 : code.steps.size() / word_bits + 1) {}

void Rates::refresh() {
  if (is_scanned() || 4 * changed_.size() > code_.products.size() + code_.steps.size()) {
    return refresh_all();
  }
  if (!code_.steps.empty()) spread_changes();
  for (const std::uint32_t slot : changed_) {
    for (const std::uint32_t reaction : code_.products_reading[slot]) {
      tree_.set(reaction, weight(reaction));
    }
  }
  changed_.clear();
  total_ = if_finite(tree_.total());
}

void Rates::refresh_all() {
  for (const RateCode::Step& step : code_.steps) slots_[step.out] = step(slots_.data());
  changed_.clear();
  if (is_scanned()) {
    Scan<double> sums = scan();
    sums.steps = {};
    const double total = sums.add_up();
    total_ = sums.least >= 0 ? if_finite(total) : not_a_number;
  } else {
    tree_.fill(code_.products.size(), [this](std::size_t reaction) { return weight(reaction); });
    total_ = if_finite(tree_.total());
  }
}

// Steps run in order, so each runs once. One that keeps its value, as a total population does
// through an infection, stops the change there.
void Rates::spread_changes() {
  for (const std::uint32_t slot : changed_) mark_readers(slot);
  while (!stale_words_.empty()) {
    const std::size_t index = stale_words_.front();
    std::uint64_t& word = stale_steps_[index];
    for (; word != 0; word &= word - 1) {
      const RateCode::Step& step =
          code_.steps[index * word_bits + static_cast<std::size_t>(std::countr_zero(word))];
      const double value = step(slots_.data());
      if (value == std::exchange(slots_[step.out], value)) continue;
      changed_.push_back(step.out);
      mark_readers(step.out);
    }
    std::pop_heap(stale_words_.begin(), stale_words_.end(), std::greater());
    stale_words_.pop_back();
  }
}

void Rates::mark_readers(std::uint32_t slot) {
  for (const std::uint32_t step : code_.steps_reading[slot]) {
    std::uint64_t& word = stale_steps_[step / word_bits];
    if (word == 0) {
      stale_words_.push_back(step / word_bits);
      std::push_heap(stale_words_.begin(), stale_words_.end(), std::greater());
    }
    word |= std::uint64_t{1} << (step % word_bits);
  }
}

}  // namespace saltus::reactions
