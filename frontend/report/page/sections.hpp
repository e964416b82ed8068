#pragma once

#include <saltus/frontend/report/page/page.hpp>
#include <saltus/frontend/report/report.hpp>

// What the pages of runs, comparisons and sweeps have in common.

namespace saltus::page {

/// The plots to draw: those asked for, as far as they can be read, or else a choice.
struct Plots {
  Plots(const Model& model, const Experiment& experiment, const Presentation& presentation);

  std::vector<LoadedModel::Plot> all;
  bool are_chosen;   ///< The model asked for none.
  std::string note;  ///< Says what was left out.
};

/// A plot's title, scales and tables, with no curves yet.
Chart blank_chart(const Model& model, const LoadedModel::Plot& plot);

/// Adds a trace as a line, or in a phase plot as a path.
void add_trace(Chart& chart, std::string name, const Trace& trace, std::size_t ink);

/// Whether the traces never change, so that a chart of them says nothing.
bool are_level(std::span<const Trace> traces);

/// The labels that fired.
std::vector<Named<Sketch>> firings_of(const Recording& recording);

/// Empty if nothing moves.
Section animation_section(std::vector<Named<const Recording*>> sides);

/// The model's text, and what it takes to run it again.
Section model_section(const Experiment& experiment, const Presentation& presentation);

/// The name of the model's file, without its folder.
std::string title_of(const Presentation& presentation);

}  // namespace saltus::page
