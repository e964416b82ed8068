#pragma once

#include <memory>
#include <saltus/core/curves/history.hpp>
#include <saltus/core/curves/segment.hpp>

namespace saltus {

class Component;
class Subscription;

/// One variable in one run: its current segment, who writes it and who reads it.
struct Track {
  Track() = default;
  Track(const Track&) = delete;
  Track& operator=(const Track&) = delete;

  /// Whether a change must be published. A view that nobody watches need only be served.
  bool is_watched() const { return readers != nullptr || history != nullptr; }

  Segment segment{.terms = &constant};
  double constant = 0;  ///< Holds the segment's one term after an assignment.
  Subscription* readers = nullptr;
  Component* writer = nullptr;
  History* history = nullptr;

  /// A side's value at the very instant of a crossing, which holds during wave `passing_wave`.
  std::uint64_t passing_wave = 0;
  double passing = 0;

  bool moves = false;    ///< It may vary between events.
  bool is_view = false;  ///< Its writer must serve it before each reading.
  bool is_read_only = false;
  bool is_side = false;  ///< Its writer is a `Boundary`.
};

/// Marks a component as stale whenever a track changes, for as long as this lives.
class Subscription {
 public:
  Subscription(Track& track, Component& reader)
      : track_(&track), reader_(&reader), next_(track.readers), link_(&track.readers) {
    if (next_ != nullptr) next_->link_ = &next_;
    *link_ = this;
  }
  Subscription(const Subscription&) = delete;
  Subscription& operator=(const Subscription&) = delete;
  ~Subscription() {
    *link_ = next_;
    if (next_ != nullptr) next_->link_ = link_;
  }

  Track& track() const { return *track_; }
  Component& reader() const { return *reader_; }
  const Subscription* next() const { return next_; }

 private:
  Track* track_;
  Component* reader_;
  Subscription* next_;
  Subscription** link_;  ///< The pointer that points here.
};

}  // namespace saltus
