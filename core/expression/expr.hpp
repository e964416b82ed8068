#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace saltus {

/// Names a state, parameter or other curve of one model. It is an index, so copy it freely.
struct Variable {
  std::uint32_t id = 0;  ///< 0 is the clock.
};

/// The clock, `t`, of every model.
inline constexpr Variable clock_time{};

// clang-format off
enum class Op : std::uint8_t {
  // Leaves. A `curve` is a variable that the compiler knows to move between events.
  constant, variable, curve,
  // One operand. `lookup` and `rank` also read a column.
  negate, square, sqrt, exp, log, log10, sin, cos, tan, asin, acos, atan, sinh, cosh, tanh,
  abs, sign, floor, ceil, round, logical_not, lookup, rank,
  // Two operands.
  add, subtract, multiply, divide, power, atan2, hypot, min, max, mod,
  less, less_equal, equal, not_equal, logical_and, logical_or,
  // Three operands.
  select
};
// clang-format on

constexpr std::size_t arity(Op op) {
  if (op <= Op::curve) return 0;
  if (op <= Op::rank) return 1;
  return op == Op::select ? 3 : 2;
}

/// A 128-bit hash of an expression's structure. Equal fingerprints stand for equal expressions.
struct Fingerprint {
  std::uint64_t first = 0;
  std::uint64_t second = 0;

  void absorb(std::uint64_t word);
  void absorb(const Fingerprint& other);
  auto operator<=>(const Fingerprint&) const = default;

  struct Hash {
    std::size_t operator()(const Fingerprint& print) const noexcept { return print.first; }
  };
};

/// Numbers that an expression reads by position. The name is for messages.
struct Column {
  Column(std::string column_name, std::vector<double> numbers);

  std::string name;
  std::vector<double> values;
  Fingerprint fingerprint;
};

/// An immutable formula over variables, from which the engine learns what depends on what.
/// Copies share their nodes, also between threads. Conditions are worth 1 or 0.
class Expr {
 public:
  Expr() : Expr(0.0) {}
  Expr(double value);
  Expr(Variable variable) : Expr(Op::variable, variable) {}
  Expr(Op leaf, Variable variable);

  /// Applies an operation, folding constants and dropping neutral operands.
  static Expr make(Op op, std::span<const Expr> operands,
                   const std::shared_ptr<const Column>& column = {});

  Expr(const Expr& other) noexcept;
  Expr(Expr&& other) noexcept : node_(std::exchange(other.node_, nullptr)) {}
  Expr& operator=(Expr other) noexcept {
    std::swap(node_, other.node_);
    return *this;
  }
  ~Expr();

  Op op() const;
  std::span<const Expr> operands() const;
  const Expr& operand(std::size_t index) const { return operands()[index]; }
  double value() const;       ///< Of a constant.
  Variable variable() const;  ///< Of a variable.
  const std::shared_ptr<const Column>& column() const;
  const Fingerprint& fingerprint() const;

  bool is_constant() const { return op() == Op::constant; }
  bool is_variable() const { return op() == Op::variable || op() == Op::curve; }
  bool is(double number) const { return is_constant() && value() == number; }
  bool same_as(const Expr& other) const { return fingerprint() == other.fingerprint(); }

  /// Whether it reads a `curve` leaf other than through `sign`, and so varies between events.
  bool moves() const;

 private:
  struct Node;
  explicit Expr(Node* node) : node_(node) {}

  Node* node_;
};

struct Expr::Node {
  std::atomic<std::uint32_t> owners = 1;
  Op op = Op::constant;
  bool moves = false;
  double value = 0;
  Fingerprint fingerprint;
  std::array<Expr, 3> operands{Expr(static_cast<Node*>(nullptr)), Expr(static_cast<Node*>(nullptr)),
                               Expr(static_cast<Node*>(nullptr))};
  std::shared_ptr<const Column> column;
};

inline Op Expr::op() const { return node_->op; }
inline std::span<const Expr> Expr::operands() const {
  return {node_->operands.data(), arity(node_->op)};
}
inline double Expr::value() const { return node_->value; }
inline Variable Expr::variable() const { return {static_cast<std::uint32_t>(node_->value)}; }
inline const std::shared_ptr<const Column>& Expr::column() const { return node_->column; }
inline const Fingerprint& Expr::fingerprint() const { return node_->fingerprint; }
inline bool Expr::moves() const { return node_->moves; }

// These take over their operands, or each temporary of a `co_await` would keep a node alive.
Expr operator-(Expr a);
Expr operator+(Expr a, Expr b);
Expr operator-(Expr a, Expr b);
Expr operator*(Expr a, Expr b);
Expr operator/(Expr a, Expr b);

Expr operator<(Expr a, Expr b);
Expr operator<=(Expr a, Expr b);
Expr operator>(Expr a, Expr b);
Expr operator>=(Expr a, Expr b);
Expr operator==(Expr a, Expr b);
Expr operator!=(Expr a, Expr b);
Expr operator!(Expr a);
Expr operator&&(Expr a, Expr b);
Expr operator||(Expr a, Expr b);

/// `if condition then yes else no`. The branch not taken may be undefined.
Expr select(const Expr& condition, const Expr& yes, const Expr& no);

Expr square(const Expr& a);
Expr sqrt(const Expr& a);
Expr exp(const Expr& a);
Expr log(const Expr& a);
Expr log10(const Expr& a);
Expr sin(const Expr& a);
Expr cos(const Expr& a);
Expr tan(const Expr& a);
Expr asin(const Expr& a);
Expr acos(const Expr& a);
Expr atan(const Expr& a);
Expr sinh(const Expr& a);
Expr cosh(const Expr& a);
Expr tanh(const Expr& a);
Expr abs(const Expr& a);
Expr sign(const Expr& a);
Expr floor(const Expr& a);
Expr ceil(const Expr& a);
Expr round(const Expr& a);  ///< Halves go away from zero.
Expr pow(const Expr& base, const Expr& exponent);
Expr atan2(const Expr& y, const Expr& x);
Expr hypot(const Expr& a, const Expr& b);
Expr min(const Expr& a, const Expr& b);
Expr max(const Expr& a, const Expr& b);
Expr mod(const Expr& a, const Expr& divisor);  ///< Takes the divisor's sign.

/// Adds pairwise, which is more accurate and faster than a chain of `+`.
Expr sum(std::span<const Expr> terms);

/// The column's entry at a whole index from 0. Any other index is undefined.
Expr lookup(const std::shared_ptr<const Column>& column, const Expr& index);

/// The index of a rising column's last entry that is at most `x`; -1 before the first.
Expr rank(const std::shared_ptr<const Column>& column, const Expr& x);

}  // namespace saltus
