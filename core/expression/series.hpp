#pragma once

#include <saltus/core/expression/tape.hpp>
#include <span>
#include <vector>

namespace saltus {

/// The highest power of time in any polynomial that the engine makes.
inline constexpr std::size_t max_degree = 31;

/// One curve's Taylor coefficients.
template <class Number>
using Row = std::array<Number, max_degree + 1>;

/// a * b + c, in one instruction where the build's CPU has it.
template <class Number>
[[gnu::always_inline]] inline Number multiply_add(const Number& a, const Number& b,
                                                  const Number& c) {
#ifdef __FMA__
  if constexpr (std::is_same_v<Number, double>) return std::fma(a, b, c);
#endif
  return a * b + c;
}

/// Computes the Taylor coefficients of smooth expressions from those of their inputs, an order at
/// a time, so that an ODE can feed each order back. The first rows are the `curve` inputs.
class Series {
 public:
  /// What `degree` gives for anything but a polynomial of at most `max_degree`.
  static constexpr std::size_t unbounded = max_degree + 1;

  /// A row times a register.
  struct Term {
    std::uint32_t row, factor;
  };

  Series() = default;

  /// The moving inputs come first. The outputs hold no switch on anything that moves.
  Series(std::span<const Expr> inputs, std::span<const Expr> outputs);

  /// Gives order 0. Its first outputs are the series' own.
  const Tape& tape() const { return tape_; }
  std::size_t row_count() const { return row_count_; }

  /// Whether each output is a steady combination of the inputs plus a steady offset.
  bool is_affine() const { return steps_.empty(); }

  /// An affine output's factor on one input, once the tape has run.
  double factor(std::size_t output, std::size_t input, const double* registers) const {
    for (const Term& term : terms_of(outputs_[output])) {
      if (term.row == input) return registers[term.factor];
    }
    return 0;
  }

  /// Fills in the degrees of all rows from those of the inputs, which are set already.
  void spread_degrees(std::size_t* degrees) const;
  std::size_t degree(std::size_t output, const std::size_t* degrees) const {
    return highest(outputs_[output], degrees);
  }

  /// Rows that hold a root or a fractional power. Their series run on below zero, wrongly.
  std::span<const std::uint32_t> root_rows() const { return root_rows_; }

  /// Takes order 0 of the inner rows from the registers, once the tape has run.
  template <class Number>
  void seed(const Number* registers, Row<Number>* rows) const {
    for (const Seed& seed : seeds_) rows[seed.row][0] = registers[seed.source];
  }

  /// Computes order k > 0 of the inner rows. The inputs must be known up to k.
  template <class Number, class Order>
  [[gnu::always_inline]] void advance(Order k, const Number* registers, Row<Number>* rows) const {
    for (const Step& step : steps_) {
      Row<Number>& out = rows[step.out];
      if (step.kind == Kind::product) {
        out[k] = convolve(rows[step.a], rows[step.b], k);
      } else {
        out[k] = other_step(step, k, registers, rows);
      }
    }
  }

  /// Order k > 0 of an output, after `advance`.
  template <class Number>
  Number output(std::size_t index, std::size_t k, const Number* registers,
                const Row<Number>* rows) const {
    return combine(outputs_[index], k, registers, rows);
  }

  /// An output's terms, in the order in which their rows become known.
  std::span<const Term> terms(std::size_t output) const { return terms_of(outputs_[output]); }

 private:
  class Builder;

  enum class Kind : std::uint8_t { sum, product, quotient, chain };
  struct Step {
    Kind kind;
    std::uint32_t out, a, b;  ///< Rows; for a sum, `a` and `b` bound its terms.
  };
  struct Range {
    std::uint32_t first, end;
  };
  struct Seed {
    std::uint32_t row, source;
  };

  std::span<const Term> terms_of(Range range) const {
    return {terms_.data() + range.first, terms_.data() + range.end};
  }
  std::size_t highest(Range range, const std::size_t* degrees) const;

  template <class Number>
  [[gnu::noinline]] Number other_step(const Step& step, std::size_t k, const Number* registers,
                                      Row<Number>* rows) const {
    if (step.kind == Kind::sum) return combine({step.a, step.b}, k, registers, rows);
    if (step.kind == Kind::chain) return chain(rows[step.a], rows[step.b], k);
    rows[step.out][k] = 0;
    return (rows[step.a][k] - convolve(rows[step.out], rows[step.b], k)) / rows[step.b][0];
  }

  template <class Number>
  Number combine(Range range, std::size_t k, const Number* registers,
                 const Row<Number>* rows) const {
    const auto product = [&](const Term& term) {
      return registers[term.factor] * rows[term.row][k];
    };
    if (range.first == range.end) return 0;
    Number total = product(terms_[range.first]);
    for (std::uint32_t i = range.first + 1; i != range.end; ++i) total += product(terms_[i]);
    return total;
  }

  /// The two products with order k come last, as they are the last to become known.
  template <class Number, class Order>
  [[gnu::always_inline]] static Number convolve(const Row<Number>& a, const Row<Number>& b,
                                                Order k) {
    Number left = k % 2 == 0 ? a[k / 2] * b[k / 2] : Number(0), right = 0;
    const auto add_pair = [&](std::size_t j) {
      left = multiply_add(a[j], b[k - j], left);
      right = multiply_add(a[k - j], b[j], right);
    };
    if constexpr (std::is_integral_v<Order>) {
      for (std::size_t j = (k + 1) / 2; j-- > 0;) add_pair(j);
    } else {
      constexpr std::size_t pairs = (Order::value + 1) / 2;
      [&]<std::size_t... J>(std::index_sequence<J...>) {
        (add_pair(pairs - 1 - J), ...);
      }(std::make_index_sequence<pairs>());
    }
    return left + right;
  }

  /// Order k of f(a), from f' = slope * a'.
  template <class Number>
  static Number chain(const Row<Number>& a, const Row<Number>& slope, std::size_t k) {
    Number total = 0;
    for (std::size_t j = 1; j <= k; ++j) total += static_cast<double>(j) * slope[k - j] * a[j];
    return total * (1 / static_cast<double>(k));
  }

  Tape tape_;
  std::vector<Step> steps_;
  std::vector<Term> terms_;
  std::vector<Range> outputs_;
  std::vector<Seed> seeds_;
  std::vector<std::uint32_t> root_rows_;
  std::size_t row_count_ = 0;
};

}  // namespace saltus
