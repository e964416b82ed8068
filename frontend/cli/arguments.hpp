#pragma once

#include <functional>
#include <optional>
#include <saltus/core/experiments/experiment.hpp>
#include <saltus/frontend/language/load.hpp>
#include <span>
#include <string>

namespace saltus::cli {

/// What a command line asks for.
struct Arguments {
  enum class Verb { print, run, compare, sweep, explain };

  Verb verb = Verb::print;
  std::string text;  ///< What `print` prints: the help or the version.

  std::vector<std::string> words;  ///< As given.
  std::string model;
  Overrides overrides;
  /// Each option's change to the experiment that the model file describes.
  std::vector<std::function<void(Experiment&)>> changes;

  std::vector<double> slices;
  std::optional<double> accuracy;
  std::optional<double> budget;
  bool event_lists = false;

  std::optional<std::string> out;
  bool collisions = false;
  std::optional<std::uint64_t> frames;
  bool json = false;
  bool trace = false;

  /// As they were written.
  struct SweepOptions {
    std::vector<std::string> vary, precisions;
    std::optional<std::string> baseline;
    std::optional<std::uint64_t> most_replications;
  } sweep;

  Cluster* cluster = nullptr;  ///< Not from the words: who shares the replications.
};

/// `words` follow the program's name. Throws ModelError for a mistake in them.
Arguments parse_arguments(std::span<const std::string> words);

}  // namespace saltus::cli
