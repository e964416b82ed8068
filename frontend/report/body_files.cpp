#include <algorithm>
#include <saltus/continuous/bodies/output.hpp>
#include <saltus/frontend/report/body_files.hpp>

namespace saltus {
namespace {

constexpr std::size_t usual_lines = 50'000;
constexpr std::size_t usual_intervals = 500;

}  // namespace

BodyFiles::BodyFiles(OutputFolder& folder, const Experiment& experiment, const Wanted& wanted)
    : span_(experiment.until - experiment.options.from), intervals_(wanted.intervals) {
  if (!wanted.snapshots && (wanted.collisions || intervals_)) {
    throw ModelError("the model has no bodies, so it has no collisions or frames to write");
  }
  if (intervals_ && span_ == infinity) throw ModelError("--frames needs an end time; give --until");
  snapshots_ = wanted.snapshots ? &folder.open("bodies.xyz") : nullptr;
  collisions_ = wanted.collisions ? &folder.open("collisions.csv") : nullptr;
  folder.supersede("bodies.xyz");
  folder.supersede("collisions.csv");
}

void BodyFiles::start(Simulation& simulation) {
  if (collisions_ != nullptr) {
    log_collisions(simulation, [this](std::string_view line) { collisions_->write(line); });
  }
  if (snapshots_ == nullptr) return;
  if (span_ == 0 || span_ == infinity) return write_frame(simulation);
  const std::size_t usual = usual_lines / (snapshot(simulation).balls.size() + 1);
  simulation.sample(
      {span_, intervals_.value_or(std::clamp<std::size_t>(usual, 1, usual_intervals))},
      [this](const Run& run) { write_frame(run); });
}

void BodyFiles::finish(const Run& run) {
  if (snapshots_ != nullptr && run.now() > with_slack(last_frame_)) write_frame(run);
}

void BodyFiles::write_frame(const Run& run) {
  snapshots_->write(xyz_frame(run));
  last_frame_ = run.now();
}

}  // namespace saltus
