#pragma once

#include <saltus/core/expression/operations.hpp>
#include <saltus/discrete/reactions/lists.hpp>

namespace saltus::reactions {

/// A network's rates as code over numbered slots, with what reads what, so that a change costs
/// only its consequences. Each rate is a product of three slots: mass action needs no steps.
struct RateCode {
  struct Step {
    Op op;
    std::uint32_t out, a, b, c;
    const Column* column;

    template <class Number>
    [[gnu::always_inline]] Number operator()(const Number* slots) const {
      return apply(op, slots[a], slots[b], slots[c], column);
    }
  };

  struct Product {
    std::uint32_t scale, a, b;

    template <class Number>
    [[gnu::always_inline]] Number operator()(const Number* slots) const {
      return slots[scale] * slots[a] * slots[b];
    }
  };

  struct Input {
    Variable variable;
    std::uint32_t slot;
  };

  RateCode() = default;

  /// The counts take the first slots. Slots that stay 0 pad them to a multiple of `row_unit`.
  RateCode(std::span<const Variable> counts, std::span<const Expr> rates);

  static constexpr std::size_t row_unit = 4;

  std::size_t row_width = 0;
  std::vector<double> initial;      ///< Every slot, with the constants filled in.
  std::vector<Input> inputs;        ///< The variables other than counts.
  std::vector<Step> steps;          ///< Each follows those that it reads.
  std::vector<Step> counted_steps;  ///< Those of them that depend on a count.
  std::vector<Product> products;
  Lists<std::uint32_t> steps_reading, products_reading;  ///< By slot.
  std::vector<std::shared_ptr<const Column>> columns;
};

/// A product's factors and divisors, with nested products opened up.
struct Factors {
  explicit Factors(const Expr& product);

  /// Takes out those that pass the test, and gives their product.
  template <class Test>
  Expr extract(const Test& test) {
    Expr product = 1.0;
    std::erase_if(above, [&](const Expr& factor) {
      return test(factor) && (product = product * factor, true);
    });
    std::erase_if(below, [&](const Expr& divisor) {
      return test(divisor) && (product = product / divisor, true);
    });
    return product;
  }

  Expr rest() {
    return extract([](const Expr&) { return true; });
  }

  std::vector<Expr> above, below;
};

}  // namespace saltus::reactions
