#pragma once

#include <nanobind/nanobind.h>

#include <saltus/core/experiments/experiment.hpp>
#include <saltus/discrete/reactions/treatment.hpp>

namespace saltus::python {

/// The keyword arguments of `saltus.Options`, read so that they can be applied without the GIL.
class Changes {
 public:
  /// Raises TypeError for a name or a type that is wrong.
  explicit Changes(const nanobind::dict& options);

  Experiment applied_to(Experiment experiment) const;

 private:
  std::vector<std::function<void(Experiment&)>> changes_;
};

/// Empty is as declared.
Treatment treatment_named(std::string_view name);

}  // namespace saltus::python
