#pragma once

#include <saltus/frontend/cli/command.hpp>

namespace saltus::cli {

/// `run_command` for the program itself. If mpirun, srun or the like has started several copies,
/// they join up and share the work, and rank 0 alone speaks and writes.
Exit launch(std::span<const std::string> words, Console console);

}  // namespace saltus::cli
