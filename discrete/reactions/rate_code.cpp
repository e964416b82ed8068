#include <algorithm>
#include <saltus/discrete/reactions/rate_code.hpp>
#include <unordered_set>

namespace saltus::reactions {
namespace {

class Builder {
 public:
  Builder(RateCode& code, std::span<const Variable> counts) : code_(code) {
    for (const Variable count : counts) {
      slots_[Expr(count).fingerprint()] = add_slot(0);
      counts_.insert(count.id);
    }
    code_.row_width = (counts.size() + RateCode::row_unit - 1) / RateCode::row_unit;
    code_.row_width *= RateCode::row_unit;
    while (code_.initial.size() < code_.row_width) add_slot(0);
  }

  void add_rate(const Expr& rate) {
    const bool is_scoped = rate.op() == Op::select && rate.operand(2).is(0);
    const Expr active = is_scoped ? rate.operand(0) : 1.0;
    Factors factors(is_scoped ? rate.operand(1) : rate);
    const Expr scale = factors.extract([&](const Expr& factor) { return !is_counted_(factor); });
    Expr first = 1.0;
    if (!factors.above.empty()) {
      first = factors.above.back();
      factors.above.pop_back();
    }
    // Outside its scope a rate is 0, even if a factor is undefined there.
    const auto defined = [&](const Expr& factor) {
      return slot_of(factor.operands().empty() ? factor : select(active, factor, 0.0));
    };
    const RateCode::Product product{slot_of(select(active, scale, 0.0)), defined(first),
                                    defined(factors.rest())};
    note_reader(product_reads_, static_cast<std::uint32_t>(code_.products.size()),
                {product.scale, product.a, product.b});
    code_.products.push_back(product);
  }

  void finish() {
    code_.steps_reading = {code_.initial.size(), step_reads_};
    code_.products_reading = {code_.initial.size(), product_reads_};
    for (RateCode::Step& step : code_.steps) {
      step.is_factor = !code_.products_reading[step.out].empty();
    }
  }

 private:
  static void note_reader(auto& reads, const auto& reader, std::array<std::uint32_t, 3> slots) {
    for (auto slot = slots.begin(); slot != slots.end(); ++slot) {
      if (std::find(slots.begin(), slot, *slot) == slot) reads.emplace_back(*slot, reader);
    }
  }

  std::uint32_t add_slot(double value) {
    code_.initial.push_back(value);
    depths_.push_back(0);
    return static_cast<std::uint32_t>(code_.initial.size() - 1);
  }

  std::uint32_t slot_of(const Expr& expr) {
    walk(
        expr, [&](const Expr& node) { return slots_.contains(node.fingerprint()); },
        [&](const Expr& node) { place(node); });
    return slots_.at(expr.fingerprint());
  }

  void place(const Expr& node) {
    const std::uint32_t slot = add_slot(node.is_constant() ? node.value() : 0);
    slots_[node.fingerprint()] = slot;
    if (node.is_variable()) code_.inputs.push_back({node.variable(), slot});
    const std::span<const Expr> operands = node.operands();
    if (operands.empty()) return;
    const auto operand = [&](std::size_t i) {
      return slots_.at(operands[std::min(i, operands.size() - 1)].fingerprint());
    };
    const RateCode::Step step{node.op(),  slot,  operand(0),         operand(1),
                              operand(2), false, node.column().get()};
    depths_[slot] = 1 + std::max({depths_[step.a], depths_[step.b], depths_[step.c]});
    code_.deepest = std::max(code_.deepest, depths_[slot]);
    const RateCode::Reader reader{static_cast<std::uint32_t>(code_.steps.size()), depths_[slot]};
    note_reader(step_reads_, reader, {step.a, step.b, step.c});
    code_.steps.push_back(step);
    if (is_counted_(node)) code_.counted_steps.push_back(step);
    if (node.column()) code_.columns.push_back(node.column());
  }

  RateCode& code_;
  ExprMap<std::uint32_t> slots_;
  std::unordered_set<std::uint32_t> counts_;
  Reads is_counted_{[this](Variable variable) { return counts_.contains(variable.id); }};
  std::vector<std::uint32_t> depths_;  ///< By slot.
  Lists<RateCode::Reader>::Entries step_reads_;
  Lists<std::uint32_t>::Entries product_reads_;
};

}  // namespace

RateCode::RateCode(std::span<const Variable> counts, std::span<const Expr> rates) {
  Builder builder(*this, counts);
  for (const Expr& rate : rates) builder.add_rate(rate);
  builder.finish();
}

bool Reads::operator()(const Expr& expr) {
  const auto reads = [&](const Expr& node) { return known_.at(node.fingerprint()); };
  walk(
      expr, [&](const Expr& node) { return known_.contains(node.fingerprint()); },
      [&](const Expr& node) {
        const std::span<const Expr> operands = node.operands();
        const bool found = node.is_variable()
                               ? is_of_kind_(node.variable())
                               : std::any_of(operands.begin(), operands.end(), reads);
        known_[node.fingerprint()] = found;
      });
  return reads(expr);
}

Factors::Factors(const Expr& product) {
  // Shared nodes can stand for more factors than there is memory for.
  constexpr int most_opened = 32;
  int opened = 0;
  for (std::vector<Expr> closed{product}; !closed.empty();) {
    const Expr factor = std::move(closed.back());
    closed.pop_back();
    const Op op = factor.op();
    if ((op != Op::multiply && op != Op::divide && op != Op::square) || ++opened > most_opened) {
      above.push_back(factor);
      continue;
    }
    (op == Op::divide ? below : closed).push_back(factor.operands().back());
    closed.push_back(factor.operands().front());
  }
}

}  // namespace saltus::reactions
