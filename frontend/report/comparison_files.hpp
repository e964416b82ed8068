#pragma once

#include <saltus/core/comparison/comparison.hpp>
#include <saltus/core/event_lists/replay.hpp>
#include <saltus/frontend/report/output_file.hpp>
#include <saltus/frontend/report/summary_json.hpp>

namespace saltus {

/// compare.csv and event_lists.csv.
void write_csv(OutputFile& file, const Comparison& comparison);
void write_csv(OutputFile& file, std::span<const Replay> replays);

/// Next event's `summary_json`, with the rest under the key "comparison".
std::string comparison_json(const Origin& origin, const Comparison& comparison);

std::string event_lists_json(const Origin& origin, const Bookings& bookings,
                             std::span<const Replay> replays);

}  // namespace saltus
