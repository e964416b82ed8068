#include <saltus/core/calendar/ladder.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace saltus::calendar_detail {
namespace {

/// The ends of this many buckets stay in the cache while a level fills.
constexpr std::size_t most_buckets = 1024;

constexpr std::size_t bins_per_record = 4;

/// Insertion sorts this many records faster than another level would.
constexpr std::size_t most_in_a_bin = 32;

/// A booking falls inside a run of r with chance r / pending and then moves about r records, so
/// runs can grow as the square root at a constant cost per booking.
std::size_t longest_run(std::size_t pending) {
  return 64 + static_cast<std::size_t>(4 * std::sqrt(static_cast<double>(pending)));
}

/// Sorts a run in which each record is already close to its place. Ties keep their order.
/// Returns the number of comparisons.
std::size_t finish_sorting(SortedRun& run) {
  std::size_t comparisons = run.size() - 1;
  Record* const first = run.begin();
  Record* const end = first + run.size();
  for (Record* next = first + 1; next != end; ++next) {
    if (next[-1].key >= next->key) continue;
    const Record record = *next;
    Record* place = next;
    for (; place != first && place[-1].key < record.key; --place) *place = place[-1];
    *place = record;
    comparisons += static_cast<std::size_t>(next - place);
  }
  return comparisons;
}

}  // namespace

Ladder::Grid Ladder::Grid::around(const Bucket& batch) {
  Grid span{.least = after_all_times, .greatest = -after_all_times};
  ChunkPool::for_each(batch, [&](Record record) {
    span.least = std::min(span.least, record.key);
    span.greatest = std::max(span.greatest, record.key);
  });
  return span;
}

Ladder::Grid Ladder::Grid::cut_into_at_most(std::size_t parts) const {
  return {least, greatest, static_cast<int>(std::bit_width(part_of(least) / parts))};
}

const Ladder::Level& Ladder::finest_level_for(Key key) const {
  const auto covers = [key](const Level& level) { return key < level.grid.greatest; };
  return *(std::partition_point(levels_.begin() + 2, levels_.end(), covers) - 1);
}

Bucket Ladder::take_earliest() {
  if (levels_.empty()) return std::exchange(far_, {});
  // A level's last bucket holds its greatest key, so this stops inside the level.
  while (buckets_.back().size == 0) buckets_.pop_back();
  const Bucket earliest = buckets_.back();
  buckets_.pop_back();
  levels_.back().end = buckets_.size();
  if (levels_.back().begin == buckets_.size()) levels_.pop_back();
  return earliest;
}

void Ladder::next_run(SortedRun& run, std::size_t pending) {
  const std::size_t longest = longest_run(pending);
  // Room for the longest at once, or each new longest run would allocate again.
  run.reserve(std::bit_ceil(longest));
  counts_.reserve(bins_per_record * std::bit_ceil(longest));
  while (true) {
    Bucket batch = take_earliest();
    const Grid span = Grid::around(batch);
    if (batch.size <= longest && try_sort(batch, span, run)) return;
    split(batch, span, std::max(longest / 16, Chunk::capacity));
  }
}

void Ladder::take_back(SortedRun& run) {
  Bucket batch;
  for (; !run.empty(); run.pop_back()) pool_.append(batch, run.back());
  split(batch, Grid::around(batch), Chunk::capacity / 2);
}

/// A counting sort into bins that mostly hold one record or none. Refuses a clustered batch.
bool Ladder::try_sort(Bucket& batch, Grid span, SortedRun& run) {
  const Grid bins = span.cut_into_at_most(bins_per_record * batch.size);
  counts_.assign(bins.size(), 0);
  std::uint32_t* const counts = counts_.data();
  ChunkPool::for_each(batch, [=](Record record) { ++counts[bins.part_of(record.key)]; });

  std::uint32_t total = 0;
  std::uint32_t fullest = 0;
  for (std::uint32_t& count : counts_) {
    fullest |= count;
    count = total += count;
  }
  const bool exact = bins.shift == 0;
  if (!exact && fullest >= most_in_a_bin) return false;

  run.resize(batch.size);
  Record* const sorted = run.begin();
  pool_.drain(batch, [=](Record record) { sorted[--counts[bins.part_of(record.key)]] = record; });
  searches_ += run.size() + (exact ? 0 : finish_sorting(run));
  return true;
}

/// Makes the batch the finest level, with about `bucket_size` records to a bucket.
void Ladder::split(Bucket& batch, Grid span, std::size_t bucket_size) {
  const std::size_t begin = buckets_.size();
  searches_ += batch.size;
  if (span.least == span.greatest) {
    // Ties are in order already, and are only cut into short runs. No booking enters such a level.
    constexpr std::size_t piece = 2 * Chunk::capacity;
    buckets_.resize(begin + (batch.size + piece - 1) / piece);
    Bucket* const earliest = &buckets_.back();
    std::size_t seen = 0;
    pool_.drain(batch, [&](Record record) { pool_.append(*(earliest - seen++ / piece), record); });
  } else {
    span =
        span.cut_into_at_most(std::clamp<std::size_t>(batch.size / bucket_size, 8, most_buckets));
    buckets_.resize(begin + span.size());
    Bucket* const buckets = &buckets_[begin];
    pool_.drain(batch, [this, buckets, span](Record record) {
      pool_.append(buckets[span.part_of(record.key)], record);
    });
  }
  levels_.push_back({span, begin, buckets_.size()});
}

}  // namespace saltus::calendar_detail
