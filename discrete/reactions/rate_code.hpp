#pragma once

#include <saltus/core/expression/operations.hpp>
#include <saltus/core/expression/rewrite.hpp>
#include <saltus/discrete/reactions/lists.hpp>

namespace saltus::reactions {

/// A network's rates as code over numbered slots, with what reads what, so that a change costs
/// only its consequences. Each rate is a product of three slots: mass action needs no steps.
struct RateCode {
  struct Step {
    Op op;
    std::uint32_t out, a, b, c;
    bool is_factor;  ///< Of a product.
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

  /// A step, which is deeper than all that it reads.
  struct Reader {
    std::uint32_t step, depth;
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
  Lists<Reader> steps_reading;            ///< By slot.
  Lists<std::uint32_t> products_reading;  ///< By slot.
  std::uint32_t deepest = 0;
  std::vector<std::shared_ptr<const Column>> columns;
};

/// Whether an expression reads a variable of some kind. It looks at a shared node only once.
class Reads {
 public:
  explicit Reads(std::function<bool(Variable)> is_of_kind) : is_of_kind_(std::move(is_of_kind)) {}

  bool operator()(const Expr& expr);

 private:
  std::function<bool(Variable)> is_of_kind_;
  ExprMap<bool> known_;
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
