#pragma once

#include <saltus/frontend/report/tables.hpp>

namespace saltus {

/// Rows of cells as indented lines, with the columns lined up. Rows may differ in length.
std::string aligned(const Cells& rows);

/// The results for a person to read: how the run ended, its reports, and its events.
std::string summary_text(std::string_view model, const Experiment& experiment,
                         const Results& results);

/// The tables of the first replication's resources, stores and tallies, and who was left waiting.
std::string queues_text(const Queues& queues, const Experiment& experiment);

/// The first few of the curves, with their present values.
std::string values_text(const Run& run, std::span<const Recorded> curves);

/// What `Simulation::explain` gives, by kind. Many parts that are alike are shown as a few.
std::string explanation_text(const std::vector<Description>& parts);

/// The heading of a trace, and one of its lines. `from` is the clock's start.
std::string trace_heading();
std::string trace_line(const TraceRecord& record, double from);

}  // namespace saltus
