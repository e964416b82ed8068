#pragma once

#include <cstdint>
#include <saltus/core/expression/expr.hpp>
#include <saltus/core/random/random.hpp>
#include <saltus/core/tolerance.hpp>
#include <utility>
#include <vector>

namespace saltus {

/// `odeint` gives every block that is not stiff to Boost.Odeint, closed forms included.
enum class Method : std::uint8_t { automatic, odeint };

/// How ODEs take their one step a tick under time slicing.
enum class FixedMethod : std::uint8_t { rk4, euler };

/// What makes one run of a model differ from another.
struct Options {
  double from = 0;    ///< The clock's start.
  double warmup = 0;  ///< Statistics forget this long a beginning.
  double slice = 0;   ///< The length of a tick of time slicing; 0 advances by next event.
  FixedMethod stepper = FixedMethod::rk4;
  Method method = Method::automatic;
  Tolerance tolerance;
  std::uint64_t seed = 1;
  std::uint64_t replication = 0;
  Sampling sampling = Sampling::independent;
  /// Replaces parameters or initial values. What is derived from them follows.
  std::vector<std::pair<Variable, double>> values;
};

/// The same options, or a ModelError that names one which is out of range.
Options checked(Options options);

}  // namespace saltus
