#pragma once

#include <list>
#include <saltus/core/comparison/comparison.hpp>
#include <saltus/frontend/report/report.hpp>
#include <saltus/frontend/sweeps/file_sweep.hpp>

#include "options.hpp"

// What Python asks of the library. It is all called without the GIL, and raises KeyboardInterrupt
// if Ctrl-C is pressed.

namespace saltus::python {

struct Source {
  Overrides overrides;
  LoadedModel loaded;

  Presentation presentation() const;
};

struct Ran {
  Results results;
  std::list<std::pair<std::string, Rows>> notes;
  Queues queues;
  std::string page;  ///< If it was asked for.
  Experiment experiment;
};

struct Compared {
  Comparison comparison;
  const Source* source;  ///< Python keeps it alive.

  std::string page() const;
};

struct Swept {
  SweepResults results;
  Experiment experiment;
  Presentation presentation;

  std::string page() const { return sweep_page(experiment, results, presentation); }
};

Ran run(const Source& source, Experiment experiment, bool wants_page);
Compared compare(const Source& source, const Changes& changes, Slicing slicing);
Swept sweep(const Source& source, const Changes& changes, Sweep sweep,
            const std::optional<std::filesystem::path>& out);

}  // namespace saltus::python
