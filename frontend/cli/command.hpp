#pragma once

#include <functional>
#include <iosfwd>
#include <saltus/core/cluster/cluster.hpp>
#include <span>
#include <string>

namespace saltus::cli {

enum class Exit { done = 0, bad_input = 2, failed = 3, interrupted = 130 };

/// The command's surroundings.
struct Console {
  std::ostream& out;
  std::ostream& err;
  bool is_terminal = false;  ///< Whether `err` can show a progress bar.
  /// Asked now and then during a run.
  std::function<bool()> is_interrupted = [] { return false; };
  Cluster* cluster = nullptr;  ///< Other processes that were given the same words.
};

/// All of the `saltus` command. `words` follow the program's name.
Exit run_command(std::span<const std::string> words, const Console& console);

}  // namespace saltus::cli
