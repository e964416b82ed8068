#pragma once

#include <saltus/core/experiments/experiment.hpp>
#include <saltus/frontend/report/queues.hpp>
#include <string>
#include <vector>

// Results in words and tables, for the terminal and the page alike.

namespace saltus {

/// A table's rows. The first is its heading.
using Cells = std::vector<std::vector<std::string>>;

inline constexpr int usual_digits = 9;

std::string number_text(double number, int digits = usual_digits);

/// A clock that starts late, at `from`, needs more digits to show the same detail.
std::string time_text(double time, double from);

/// Down to the second digit of the uncertainty.
std::string measured_text(double number, double uncertainty);

/// As in "1 event" and "2 events".
std::string counted(std::uint64_t count, std::string_view thing);

/// How the experiment ended, and the work that it took.
std::string headline(const Experiment& experiment, const Results& results);

Cells report_cells(const Results& results);
Cells event_cells(const Results& results);

/// Of the resources, stores, tallies and waiting processes, where there are any.
std::vector<Cells> queue_tables(const Queues& queues);

}  // namespace saltus
