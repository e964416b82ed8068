#pragma once

#include <saltus/core/experiments/experiment.hpp>

namespace saltus {

/// Sixteen hexadecimal digits that tell a text from an edited one. They are no proof against fraud.
std::string digest(std::string_view text);

namespace experiments {

/// All that is known to decide the results, beginning with `Experiment::facts`.
Facts facts_of(const Model& model, const Experiment& experiment);

/// A line for each, and an empty one.
std::string text_of(const Facts& facts);

/// Names the first thing in which `text_of` some facts differs from these; empty if none does.
std::string difference_from(std::string_view text, const Facts& facts);

}  // namespace experiments
}  // namespace saltus
