#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <saltus/core/expression/expr.hpp>
#include <saltus/core/expression/operations.hpp>

namespace saltus {
namespace {

/// The finaliser of SplitMix64: every input bit reaches every output bit.
std::uint64_t scramble(std::uint64_t word) {
  word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9;
  word = (word ^ (word >> 27)) * 0x94d049bb133111eb;
  return word ^ (word >> 31);
}

template <class... Operands>
Expr build(Op op, Operands... operands) {
  return Expr::make(op, std::array{std::move(operands)...});
}

/// Multiplying keeps whole powers polynomial, and defined at zero to every order.
Expr whole_power(const Expr& base, int exponent) {
  if (exponent < 0) return 1 / whole_power(base, -exponent);
  if (exponent == 0) return 1;
  if (exponent == 1) return base;
  const Expr even = square(whole_power(base, exponent / 2));
  return exponent % 2 == 0 ? even : even * base;
}

std::optional<Expr> simplify(Op op, std::span<const Expr> operands) {
  const Expr& a = operands.front();
  const Expr& b = operands.back();
  switch (op) {
    case Op::negate:
      if (a.op() == Op::negate) return a.operand(0);
      break;
    case Op::add:
      if (a.is(0)) return b;
      if (b.is(0)) return a;
      break;
    case Op::subtract:
      if (b.is(0)) return a;
      if (a.is(0)) return -b;
      break;
    case Op::multiply:
      if (a.is(1)) return b;
      if (b.is(1)) return a;
      if (a.same_as(b)) return square(a);
      break;
    case Op::divide:
      if (b.is(1)) return a;
      break;
    case Op::power:
      if (b.is(0.5)) return sqrt(a);
      if (b.is_constant() && std::abs(b.value()) <= 64 && b.is(std::round(b.value()))) {
        return whole_power(a, static_cast<int>(b.value()));
      }
      break;
    case Op::select:
      if (a.is_constant()) return std::isnan(a.value()) ? a : operands[a.is(0) ? 2 : 1];
      break;
    default: break;
  }
  return std::nullopt;
}

}  // namespace

void Fingerprint::absorb(std::uint64_t word) {
  const std::uint64_t mixed = scramble(first + word + 0x9e3779b97f4a7c15);
  first = scramble(second ^ mixed) + word;
  second = mixed;
}

void Fingerprint::absorb(const Fingerprint& other) {
  absorb(other.first);
  absorb(other.second);
}

Column::Column(std::string column_name, std::vector<double> numbers)
    : name(std::move(column_name)), values(std::move(numbers)) {
  fingerprint.absorb(values.size());
  for (const double value : values) fingerprint.absorb(std::bit_cast<std::uint64_t>(value));
}

Expr::Expr(double value) : node_(new Node{.value = value}) {
  node_->fingerprint.absorb(static_cast<std::uint64_t>(Op::constant));
  node_->fingerprint.absorb(std::bit_cast<std::uint64_t>(value));
}

Expr::Expr(Op leaf, Variable variable)
    : node_(new Node{
          .op = leaf, .moves = leaf == Op::curve, .value = static_cast<double>(variable.id)}) {
  node_->fingerprint.absorb(static_cast<std::uint64_t>(leaf));
  node_->fingerprint.absorb(variable.id);
}

Expr Expr::make(Op op, std::span<const Expr> operands,
                const std::shared_ptr<const Column>& column) {
  if (std::all_of(operands.begin(), operands.end(),
                  [](const Expr& e) { return e.is_constant(); })) {
    const auto value = [&](std::size_t i) { return i < operands.size() ? operands[i].value() : 0; };
    return apply(op, value(0), value(1), value(2), column.get());
  }
  if (std::optional<Expr> simpler = simplify(op, operands)) return *std::move(simpler);

  Expr result(new Node{.op = op, .column = column});
  Node& node = *result.node_;
  node.fingerprint.absorb(static_cast<std::uint64_t>(op));
  if (column) node.fingerprint.absorb(column->fingerprint);
  for (std::size_t i = 0; i < operands.size(); ++i) {
    node.operands[i] = operands[i];
    node.moves |= op != Op::sign && operands[i].moves();
    node.fingerprint.absorb(operands[i].fingerprint());
  }
  return result;
}

Expr::Expr(const Expr& other) noexcept : node_(other.node_) {
  if (node_ != nullptr) node_->owners.fetch_add(1, std::memory_order_relaxed);
}

// Frees without recursion, since a sum built term by term is as deep as it is long.
Expr::~Expr() {
  const auto last_owner = [](Node* node) {
    return node != nullptr && node->owners.fetch_sub(1, std::memory_order_acq_rel) == 1;
  };
  Node* doomed = last_owner(node_) ? node_ : nullptr;
  std::vector<Node*> later;
  while (doomed != nullptr) {
    Node* next = nullptr;
    for (Expr& operand : doomed->operands) {
      Node* child = std::exchange(operand.node_, nullptr);
      if (!last_owner(child)) continue;
      if (next != nullptr) later.push_back(next);
      next = child;
    }
    delete std::exchange(doomed, next);
    if (doomed == nullptr && !later.empty()) {
      doomed = later.back();
      later.pop_back();
    }
  }
}

Expr operator-(Expr a) { return build(Op::negate, std::move(a)); }
Expr operator+(Expr a, Expr b) { return build(Op::add, std::move(a), std::move(b)); }
Expr operator-(Expr a, Expr b) { return build(Op::subtract, std::move(a), std::move(b)); }
Expr operator*(Expr a, Expr b) { return build(Op::multiply, std::move(a), std::move(b)); }
Expr operator/(Expr a, Expr b) { return build(Op::divide, std::move(a), std::move(b)); }
Expr operator<(Expr a, Expr b) { return build(Op::less, std::move(a), std::move(b)); }
Expr operator<=(Expr a, Expr b) { return build(Op::less_equal, std::move(a), std::move(b)); }
Expr operator>(Expr a, Expr b) { return std::move(b) < std::move(a); }
Expr operator>=(Expr a, Expr b) { return std::move(b) <= std::move(a); }
Expr operator==(Expr a, Expr b) { return build(Op::equal, std::move(a), std::move(b)); }
Expr operator!=(Expr a, Expr b) { return build(Op::not_equal, std::move(a), std::move(b)); }
Expr operator!(Expr a) { return build(Op::logical_not, std::move(a)); }
Expr operator&&(Expr a, Expr b) { return build(Op::logical_and, std::move(a), std::move(b)); }
Expr operator||(Expr a, Expr b) { return build(Op::logical_or, std::move(a), std::move(b)); }

Expr select(const Expr& condition, const Expr& yes, const Expr& no) {
  return build(Op::select, condition, yes, no);
}

Expr square(const Expr& a) { return build(Op::square, a); }
Expr sqrt(const Expr& a) { return build(Op::sqrt, a); }
Expr exp(const Expr& a) { return build(Op::exp, a); }
Expr log(const Expr& a) { return build(Op::log, a); }
Expr log10(const Expr& a) { return build(Op::log10, a); }
Expr sin(const Expr& a) { return build(Op::sin, a); }
Expr cos(const Expr& a) { return build(Op::cos, a); }
Expr tan(const Expr& a) { return build(Op::tan, a); }
Expr asin(const Expr& a) { return build(Op::asin, a); }
Expr acos(const Expr& a) { return build(Op::acos, a); }
Expr atan(const Expr& a) { return build(Op::atan, a); }
Expr sinh(const Expr& a) { return build(Op::sinh, a); }
Expr cosh(const Expr& a) { return build(Op::cosh, a); }
Expr tanh(const Expr& a) { return build(Op::tanh, a); }
Expr abs(const Expr& a) { return build(Op::abs, a); }
Expr sign(const Expr& a) { return build(Op::sign, a); }
Expr floor(const Expr& a) { return build(Op::floor, a); }
Expr ceil(const Expr& a) { return build(Op::ceil, a); }
Expr round(const Expr& a) { return build(Op::round, a); }
Expr pow(const Expr& base, const Expr& exponent) { return build(Op::power, base, exponent); }
Expr atan2(const Expr& y, const Expr& x) { return build(Op::atan2, y, x); }
Expr hypot(const Expr& a, const Expr& b) { return build(Op::hypot, a, b); }
Expr min(const Expr& a, const Expr& b) { return build(Op::min, a, b); }
Expr max(const Expr& a, const Expr& b) { return build(Op::max, a, b); }
Expr mod(const Expr& a, const Expr& divisor) { return build(Op::mod, a, divisor); }

Expr sum(std::span<const Expr> terms) {
  if (terms.size() <= 1) return terms.empty() ? Expr(0.0) : terms.front();
  const std::size_t half = terms.size() / 2;
  return sum(terms.first(half)) + sum(terms.subspan(half));
}

Expr lookup(const std::shared_ptr<const Column>& column, const Expr& index) {
  return Expr::make(Op::lookup, {&index, 1}, column);
}

Expr rank(const std::shared_ptr<const Column>& column, const Expr& x) {
  return Expr::make(Op::rank, {&x, 1}, column);
}

}  // namespace saltus
