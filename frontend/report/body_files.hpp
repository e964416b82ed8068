#pragma once

#include <saltus/core/experiments/experiment.hpp>
#include <saltus/frontend/report/output_folder.hpp>

namespace saltus {

/// Writes bodies.xyz and collisions.csv from the first replication.
class BodyFiles {
 public:
  struct Wanted {
    bool snapshots = false;
    bool collisions = false;
    std::optional<std::uint64_t> intervals;  ///< By default, fewer for more balls.
  };

  BodyFiles(OutputFolder& folder, const Experiment& experiment, const Wanted& wanted);

  void start(Simulation& simulation);
  void finish(const Run& run);

 private:
  void write_frame(const Run& run);

  double span_;
  std::optional<std::uint64_t> intervals_;
  OutputFile* snapshots_;
  OutputFile* collisions_;
  double last_frame_ = std::numeric_limits<double>::lowest();
};

}  // namespace saltus
