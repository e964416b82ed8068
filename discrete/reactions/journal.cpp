#include <saltus/core/run.hpp>
#include <saltus/discrete/reactions/journal.hpp>

namespace saltus::reactions {
namespace {

using Patience = StepReader::Patience;

constexpr std::size_t least_capacity = 512;
/// Each reader goes through every jump, whether or not that changes what it reads.
constexpr std::size_t most_readers = 64;

}  // namespace

Journal::Journal(const NetworkPlan& plan, std::span<Track* const> tracks, std::span<double> counts)
    : plan_(plan),
      tracks_(tracks),
      counts_(counts),
      is_covered_(tracks.size()),
      times_(std::max(least_capacity, tracks.size())) {}

bool Journal::open(const Run& run) {
  labels_.clear();
  readers_.clear();
  slots_.clear();
  noted_tracks_.clear();
  // An observer of a label may read any count.
  if (tracks_.size() <= Steps::most_tracks) {
    for (const NetworkPlan::Jump& jump : plan_.jumps) {
      if (jump.label_slot == NetworkPlan::none || !run.is_observed(*jump.declared.label)) continue;
      const auto is_same = [&](const auto& known) { return known.first == jump.label_slot; };
      if (std::ranges::any_of(labels_, is_same)) continue;
      labels_.emplace_back(jump.label_slot, *jump.declared.label);
    }
  }
  for (std::uint32_t slot = 0; slot < tracks_.size(); ++slot) {
    is_covered_[slot] = cover(slot);
    if (!is_covered_[slot] && labels_.empty()) continue;
    slots_.push_back(slot);
    noted_tracks_.push_back(tracks_[slot]);
  }
  cells_.resize((capacity() + 1) * slots_.size());
  size_ = 0;
  next_cell_ = cells_.data();
  note_counts();
  return !slots_.empty();
}

bool Journal::cover(std::uint32_t slot) {
  const Track& track = *tracks_[slot];
  if (track.readers == nullptr || track.history != nullptr) return false;
  if (slots_.size() == Steps::most_tracks) return false;
  const std::size_t known = readers_.size();
  for (const Subscription* link = track.readers; link != nullptr; link = link->next()) {
    auto* const reader = dynamic_cast<StepReader*>(&link->reader());
    if (std::ranges::find(readers_, reader) != readers_.end()) continue;
    if (reader == nullptr || reader->patience() == Patience::none ||
        readers_.size() == most_readers) {
      readers_.resize(known);
      return false;
    }
    readers_.push_back(reader);
  }
  return true;
}

void Journal::close(Kernel& kernel) {
  if (size_ == 0) return;
  std::span<StepReader*> waiting = readers_;
  if (!labels_.empty()) {
    const auto prompt = std::ranges::partition(readers_, [](const StepReader* reader) {
      return reader->patience() == Patience::until_the_loop_ends;
    });
    replay(kernel, prompt);
    waiting = waiting.first(waiting.size() - prompt.size());
  }
  kernel.set_time(times_[size_ - 1]);
  for (StepReader* reader : waiting) {
    reader->read(kernel, {noted_tracks_, std::span(times_).first(size_), row(1)});
  }
}

// The observers of a label find the clock and the counts as they were at its jump.
void Journal::replay(Kernel& kernel, std::span<StepReader* const> prompt) {
  const double* shown = row(0);
  const Action show = [this, &shown](Run& /*run*/) {
    for (const std::uint32_t slot : slots_) {
      counts_[slot] = shown[slot];
      tracks_[slot]->segment.terms = &counts_[slot];
    }
  };
  show(kernel.run());
  for (std::size_t jump = 0; jump < size_; ++jump) {
    kernel.set_time(times_[jump]);
    shown = row(jump + 1);
    const auto fired = std::ranges::find_if(
        labels_, [&](const auto& label) { return shown[label.first] != counts_[label.first]; });
    if (fired == labels_.end()) {
      show(kernel.run());
    } else {
      // The network has counted this firing already, and is not to hear of it as an assignment.
      Track& count = *tracks_[fired->first];
      Component* const network = std::exchange(count.writer, nullptr);
      kernel.run().log(fired->second, show);
      count.writer = network;
    }
    for (StepReader* reader : prompt) {
      reader->read(kernel, {noted_tracks_, {&times_[jump], 1}, shown});
    }
  }
}

}  // namespace saltus::reactions
