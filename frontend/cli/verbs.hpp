#pragma once

#include <saltus/frontend/cli/arguments.hpp>
#include <saltus/frontend/cli/command.hpp>

namespace saltus::cli {

/// One function for each subcommand. What they throw, `run_command` reports.
Exit run(const Arguments& arguments, const Console& console);
Exit compare(const Arguments& arguments, const Console& console);
Exit sweep(const Arguments& arguments, const Console& console);
Exit explain(const Arguments& arguments, const Console& console);

}  // namespace saltus::cli
