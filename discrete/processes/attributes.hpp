#pragma once

#include <memory>
#include <optional>
#include <saltus/discrete/processes/scheduler.hpp>

namespace saltus {

class Pattern;
struct BoundPattern;
struct LooseVariables;

/// Equations that move some tracks for as long as this lives. The tracks then keep their values.
class Motion {
 public:
  /// The tracks are those of the pattern's inputs.
  Motion(Scheduler& scheduler, const Pattern& equations, std::span<Track* const> tracks);

 private:
  Instance instance_;
};

/// Curves that a process carries, with equations of their own. Make it a local of the process.
/// Its variables serve in `run[...]`, `run.set` and `until`, and end with it.
class Attributes {
 public:
  explicit Attributes(Run& run);
  Attributes(const Attributes&) = delete;
  Attributes& operator=(const Attributes&) = delete;
  ~Attributes();

  Variable state(std::string name, double initial = 0);

  /// state' = rate from now on, in place of any earlier derivative. The rate may read the model's
  /// variables, these attributes, and those that were made before them.
  void derivative(Variable state, const Expr& rate);

 private:
  Scheduler& scheduler_;
  std::shared_ptr<LooseVariables> variables_;
  std::vector<Variable> states_;
  std::vector<Expr> rates_;
  std::unique_ptr<BoundPattern> bound_;
  std::optional<Motion> motion_;
};

}  // namespace saltus
