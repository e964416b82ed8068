#pragma once

#include <saltus/core/comparison/comparison.hpp>
#include <saltus/core/event_lists/replay.hpp>
#include <saltus/frontend/report/tables.hpp>

namespace saltus {

/// What was run, and how often.
std::string headline(const Comparison& comparison);

/// The table of costs and errors, and then tables of the reports, a few in each.
std::vector<Cells> comparison_tables(const Comparison& comparison);

/// What a reader must know to trust the tables, in sentences.
std::vector<std::string> comparison_notes(const Comparison& comparison);

/// All of the above for a terminal, and the verdict.
std::string comparison_text(std::string_view model, const Comparison& comparison);

std::string event_lists_text(std::string_view model, const Bookings& bookings,
                             std::span<const Replay> replays);

}  // namespace saltus
