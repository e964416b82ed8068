#pragma once

#include <saltus/core/model.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace saltus {

/// One arm of a mode. Declare into it as into a model; `run.enter(arm)` switches to it.
struct Arm : Scope {
  Variable mode;
  double index;
};

/// A state that is in one of several arms, and starts in the first. Its value is the arm's index.
class Mode {
 public:
  Mode(const Scope& scope, std::string name, std::vector<std::string> arms);

  Arm operator[](std::string_view arm) const;
  Variable variable() const { return variable_; }

 private:
  Scope scope_;
  Variable variable_;
};

}  // namespace saltus
