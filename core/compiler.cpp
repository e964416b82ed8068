#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <saltus/core/compiler.hpp>
#include <saltus/core/crossings/switches.hpp>
#include <saltus/core/expression/calculus.hpp>
#include <saltus/core/expression/text.hpp>

namespace saltus {
namespace {

const VariableInfo& info_of(Variable variable, const Symbols& symbols) {
  if (variable.id >= symbols.variables.size()) {
    throw ModelError(fmt::format("variable {} belongs to another model", variable.id));
  }
  return symbols.variables[variable.id];
}

/// Publishes the derivative of a curve that has no expression for one.
class Slope final : public Component {
 public:
  struct Plan {
    Variable source, slope;
  };

  Slope(Instance& instance, const Plan& plan)
      : Component({}),
        name_(instance.name(plan.slope)),
        source_(instance.claim(plan.source), *this),
        slope_(instance.claim(plan.slope)) {}

  void predict(Kernel& kernel, Change change) override {
    slope_.segment = kernel.segment(source_.track()).derivative(terms_.data());
    kernel.publish(slope_, change == Change::smooth ? change : Change::jump);
  }

  Description describe() const override { return {"slope", name_}; }

 private:
  const std::string& name_;
  Subscription source_;
  Track& slope_;
  Row<double> terms_{};
};

}  // namespace

Expr mark_curves(const Expr& expr, const Symbols& symbols) {
  return Rewriter([&](const Expr& node) {
    const bool moves = node.op() == Op::variable && info_of(node.variable(), symbols).moves;
    return moves ? Expr(Op::curve, node.variable()) : node;
  })(expr);
}

Compiler::Compiler(Symbols symbols, bool sliced)
    : sliced_(sliced),
      program_(std::make_shared<Program>()),
      switches_(std::make_unique<Switches>(*this)),
      rates_{{clock_time.id, Expr(1.0)}},
      homes_(symbols.variables.size()) {
  program_->symbols = std::move(symbols);
  std::iota(homes_.begin(), homes_.end(), 0);
}

Compiler::~Compiler() = default;

const VariableInfo& Compiler::info(Variable variable) const {
  return info_of(variable, program_->symbols);
}

std::string Compiler::text(const Expr& expr) const {
  return to_text(expr, [this](Variable variable) { return info(variable).name; });
}

Variable Compiler::add_variable(std::string name, bool moves) {
  std::vector<VariableInfo>& variables = program_->symbols.variables;
  variables.push_back({std::move(name), VariableInfo::Kind::derived, moves});
  homes_.push_back(0);
  return {static_cast<std::uint32_t>(variables.size() - 1)};
}

Expr Compiler::mark(const Expr& expr) const { return mark_curves(expr, program_->symbols); }

void Compiler::set_rate(Variable variable, const Expr& rate) {
  rates_.insert_or_assign(variable.id, rate);
}

Expr Compiler::rate_of(const Expr& expr) {
  return time_derivative(expr, [this](Variable variable) { return rate_of(variable); });
}

Expr Compiler::rate_of(Variable variable) {
  const auto [place, is_new] = rates_.try_emplace(variable.id);
  if (is_new) {
    const Variable slope = add_variable(info(variable).name + "'", true);
    add<Slope>({variable, slope});
    place->second = Expr(Op::curve, slope);
  }
  return place->second;
}

// A component goes with its first variable. The variables that the compiler has just added are its
// outputs, and go with it.
void Compiler::place_near(const Binding& binding) {
  const auto own = std::find_if(binding.variables.begin(), binding.variables.end(),
                                [&](Variable variable) { return homes_[variable.id] != 0; });
  if (own == binding.variables.end()) return;
  program_->makers.back().home = homes_[own->id];
  if (homes_.back() == 0) homes_.back() = homes_[own->id];
}

std::shared_ptr<const Program> Compiler::finish() {
  std::stable_sort(program_->makers.begin(), program_->makers.end(),
                   [](const auto& a, const auto& b) { return a.home < b.home; });
  return std::move(program_);
}

}  // namespace saltus
