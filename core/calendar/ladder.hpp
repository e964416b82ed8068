#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <saltus/core/calendar/sorted_run.hpp>

namespace saltus::calendar_detail {

/// The records whose turn is not yet near: levels of unsorted buckets, each finer and earlier than
/// the one before it, and one far bucket for whatever is later than all levels.
class Ladder {
 public:
  bool empty() const { return levels_.empty() && far_.size == 0; }

  /// Records dealt into buckets or bins, and comparisons that sorted them.
  std::uint64_t searches() const { return searches_; }

  /// The record must be no earlier than the end of the last run handed out.
  void add(Record record) { pool_.append(bucket_for(record.key), record); }

  /// Fills the empty `run` with the earliest records; the ladder must have some. `pending`, the
  /// size of the whole calendar, sets how long a run is worth sorting.
  void next_run(SortedRun& run, std::size_t pending);

  /// Takes back the run handed out last, with what has been inserted into it, as a new level.
  void take_back(SortedRun& run);

  /// Empties `run` and all levels into the far bucket, leaving out what `keep` refuses.
  template <class Keep>
  void gather(SortedRun& run, Keep keep) {
    Bucket kept;
    const auto sift = [&](Record record) {
      if (keep(record)) pool_.append(kept, record);
    };
    for (; !run.empty(); run.pop_back()) sift(run.back());
    for (; !buckets_.empty(); buckets_.pop_back()) pool_.drain(buckets_.back(), sift);
    levels_.clear();
    pool_.drain(far_, sift);
    far_ = kept;
  }

 private:
  /// Cuts the keys from `least` to `greatest` into parts of one width, a power of two. Parts are
  /// numbered from the latest to the earliest, as a run is.
  struct Grid {
    Key least;
    Key greatest;
    int shift = 0;

    static Grid around(const Bucket& batch);
    Grid cut_into_at_most(std::size_t parts) const;
    std::size_t size() const { return part_of(least) + 1; }
    std::size_t part_of(Key key) const {
      return (static_cast<std::uint64_t>(greatest) - static_cast<std::uint64_t>(key)) >> shift;
    }
  };

  /// Its buckets are those from `begin` to `end` in `buckets_`; each is popped in its turn.
  struct Level {
    Grid grid;
    std::size_t begin;
    std::size_t end;
  };

  Bucket& bucket_for(Key key) {
    if (levels_.empty() || key >= levels_[0].grid.greatest) return far_;
    const bool finer = levels_.size() > 1 && key < levels_[1].grid.greatest;
    const Level& level = finer ? finest_level_for(key) : levels_[0];
    const std::size_t index = level.begin + level.grid.part_of(key);
    // If the key's own bucket has had its turn, the one whose turn is next stands in.
    return buckets_[index < level.end ? index : level.end - 1];
  }

  const Level& finest_level_for(Key key) const;
  Bucket take_earliest();
  bool try_sort(Bucket& batch, Grid span, SortedRun& run);
  void split(Bucket& batch, Grid span, std::size_t bucket_size);

  std::vector<Level> levels_;
  std::vector<Bucket> buckets_;
  Bucket far_;
  ChunkPool pool_;
  std::vector<std::uint32_t> counts_;
  std::uint64_t searches_ = 0;
};

}  // namespace saltus::calendar_detail
