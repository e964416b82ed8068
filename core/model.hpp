#pragma once

#include <functional>
#include <memory>
#include <saltus/core/amount.hpp>
#include <saltus/core/errors.hpp>
#include <saltus/core/kernel/program.hpp>
#include <string>
#include <string_view>
#include <typeindex>
#include <vector>

namespace saltus {

class Compiler;

/// Names a stream of random numbers, read as `run[stream]`.
struct Stream {
  std::uint32_t index = 0;
};

/// What is simulated. It is compiled on first use and shared by any number of runs, on any threads;
/// they do not need it to live on. Behaviour is added by `derivative`, `when`, `every` and the
/// like.
class Model {
 public:
  /// Declarations that must be compiled together, such as all the derivatives.
  class Part {
   public:
    virtual ~Part() = default;
    virtual void compile(Compiler& compiler) const = 0;
  };

  Model();
  Model(Model&&) noexcept;
  Model& operator=(Model&&) noexcept;
  ~Model();

  /// Constant through a run. `Options::values` can replace it.
  Variable parameter(std::string name, Amount value);

  /// Holds its value unless an action assigns it or it has a derivative.
  Variable state(std::string name, Amount initial = 0.0);

  /// Initial values are worked out in the order in which they are given, so one that reads a
  /// variable declared later is given here, once that has its own.
  void set_initial(Variable variable, Amount value);

  /// The same name gives the same label.
  Label label(std::string_view name);

  /// A stream's numbers depend only on its name or key, the seed and the replication.
  Stream stream(std::string_view name);
  Stream stream(std::uint64_t key);

  /// For a model that is instantiated within another's run: a variable to be supplied then.
  Variable import(std::string name, bool moves);

  const Symbols& symbols() const { return symbols_; }
  const VariableInfo& info(Variable variable) const;
  const std::string& name(Variable variable) const { return info(variable).name; }

  // What follows is for those who add new kinds of declaration.

  Variable add_variable(VariableInfo info);

  /// Notes that the variable varies between events. It must not do so already.
  void set_moving(Variable variable);

  /// A place at which runs will keep a component, for a handle to find it.
  std::uint32_t add_slot();

  /// The place of the next declared event among those of one instant.
  std::uint32_t next_turn() { return turns_++; }

  /// Adds a step to compilation. Steps follow the parts, in order.
  void declare(std::function<void(Compiler&)> step);

  template <std::derived_from<Part> Kind>
  Kind& part() {
    changed();
    for (const auto& known : parts_) {
      if (auto* found = dynamic_cast<Kind*>(known.get())) return *found;
    }
    return static_cast<Kind&>(*parts_.emplace_back(std::make_unique<Kind>()));
  }

  /// Drops the compiled programs. Runs that have started keep theirs.
  void changed();

  std::shared_ptr<const Program> program(bool sliced) const;

 private:
  struct Hidden;

  Symbols symbols_;
  std::vector<std::unique_ptr<Part>> parts_;
  std::vector<std::function<void(Compiler&)>> steps_;
  std::uint32_t turns_ = 0;
  std::unique_ptr<Hidden> hidden_;
};

/// Where a declaration applies: a whole model, or one arm of a mode.
/// It points to its model, so use it before that moves.
class Scope {
 public:
  Scope(Model& model) : model_(&model), active_(1.0) {}

  /// Narrowed to the times when a condition on steady variables holds.
  Scope where(const Expr& condition) const {
    return {*model_, active_.is(1) ? condition : active_ && condition};
  }

  Model& model() const { return *model_; }
  const Expr& active() const { return active_; }

 private:
  Scope(Model& model, Expr active) : model_(&model), active_(std::move(active)) {}

  Model* model_;
  Expr active_;
};

}  // namespace saltus
