#pragma once

#include <functional>
#include <memory>
#include <saltus/core/amount.hpp>
#include <saltus/core/expression/expr.hpp>
#include <string>
#include <vector>

namespace saltus {

class Component;
class Instance;
class Simulation;

struct VariableInfo {
  enum class Kind : std::uint8_t {
    state,      ///< Actions may assign it.
    parameter,  ///< Constant through a run.
    derived,    ///< The engine alone writes it.
    import      ///< It stands for a variable of the run that this model is instantiated in.
  };
  std::string name;
  Kind kind = Kind::state;
  bool moves = false;             ///< It may vary between events.
  std::vector<std::string> arms;  ///< Of a mode: the names of its values from 0.
};

/// Names a kind of event in the log. As an expression, it is the number of firings so far.
struct Label {
  std::uint32_t index = 0;
  Variable count;
};

/// What a model declares, apart from its behaviour.
struct Symbols {
  std::vector<VariableInfo> variables{{"t", VariableInfo::Kind::derived, true}};
  std::vector<std::pair<Variable, Amount>> initial_values;  ///< In the order of evaluation.
  std::vector<Label> labels;
  std::vector<std::uint64_t> stream_keys;
  std::uint32_t slot_count = 0;
};

/// A compiled model: immutable, and shared by all its runs.
struct Program {
  static constexpr std::uint32_t no_slot = ~std::uint32_t{0};

  /// Makes one component of a run.
  struct Maker {
    std::shared_ptr<const void> plan;
    Component* (*make)(Instance&, const void* plan);
    std::uint32_t slot = no_slot;
    std::uint32_t home = 0;  ///< Components with the same home lie side by side in memory.
  };

  Symbols symbols;
  std::vector<Maker> makers;

  /// Gives an expression the blend of any surface that is being slid along.
  std::function<Expr(const Expr&)> observable;

  /// If set, takes several runs toward a time faster than one by one, and changes no bit. Each
  /// still needs its own `run_until`, which finishes it or throws its failure.
  std::function<void(std::span<Simulation* const>, double until)> run_together;
};

}  // namespace saltus
