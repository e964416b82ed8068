#pragma once

#include <saltus/core/sweeps/sweep.hpp>
#include <saltus/frontend/report/summary_json.hpp>
#include <saltus/frontend/report/tables.hpp>

namespace saltus {

/// A row for each cell: the axes, each report and its half width, then the differences if there is
/// a baseline, and the replications if a precision was sought.
Rows sweep_rows(const SweepResults& results);

/// The name of a further column, for the cells' troubles.
std::string failure_column(const Rows& rows);

/// The same for a person to read, of the first `most` cells.
Cells sweep_cells(const SweepResults& results, std::size_t most = ~std::size_t{0});

/// How the sweep ended, as in "finished 12 cells, 360 replications in all".
std::string headline(const SweepResults& results);

inline constexpr std::size_t screenful_of_cells = 50;

/// The headline and the first `most` cells, for a terminal.
std::string sweep_text(std::string_view model, const SweepResults& results, std::size_t most);

/// A cell's values, as in "a=1, b=0.5".
std::string point_text(const SweepResults& results, const SweepCell& cell);

/// The text of a sweep's summary.json.
std::string sweep_json(const Origin& origin, const Experiment& experiment, const Sweep& sweep,
                       const SweepResults& results);

}  // namespace saltus
