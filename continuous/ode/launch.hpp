#pragma once

#include <saltus/core/kernel/inputs.hpp>

namespace saltus {

/// A block at the start of a segment: what each method works from. The states' tracks hold
/// constants, their present values; a method replaces those segments' terms, count and form.
struct Launch {
  Kernel& kernel;
  const Inputs& inputs;
  const Variant& variant;
  double* registers;     ///< With the steady slots filled.
  Row<double>* storage;  ///< For each state, if the block is small.
  double longest;        ///< The time until an input's segment ends.

  std::size_t size() const { return inputs.shape().state_count(); }
  Track& state(std::size_t index) const { return *inputs.moving()[index]; }

  void set_polynomial(std::size_t index, Polynomial terms) const {
    state(index).segment.terms = terms.data();
    state(index).segment.count = static_cast<std::uint32_t>(trimmed(terms).size());
  }
};

/// A state beyond this size has diverged.
inline constexpr double largest_state = 1e290;

}  // namespace saltus
