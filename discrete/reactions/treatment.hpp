#pragma once

#include <cstdint>

namespace saltus {

/// How a model's reactions are simulated. One that has an action always jumps.
enum class Treatment : std::uint8_t {
  as_declared,
  ode,      ///< All are flows.
  exact,    ///< All are jumps.
  leap,     ///< All are jumps, taken many at a time while their counts are large.
  adaptive  ///< Each flows while its counts are large, and jumps while one is small.
};

}  // namespace saltus
