#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

namespace saltus::calendar_detail {

/// A time's bits, as an integer that orders as times do. Differences of keys never round, and
/// infinities and subnormals are keys like any other.
using Key = std::int64_t;

inline constexpr Key after_all_times = std::numeric_limits<Key>::max();

/// Turns sign and magnitude into two's complement, and back. Both zeros become one key.
constexpr Key mirror_negatives(Key bits) {
  if (bits >= 0) [[likely]]
    return bits;
  return std::numeric_limits<Key>::min() - bits;
}

constexpr Key key_of(double time) { return mirror_negatives(std::bit_cast<Key>(time)); }
constexpr double time_of(Key key) { return std::bit_cast<double>(mirror_negatives(key)); }

/// Names one booking: a slot in the low half, and a count of that slot's uses in the high half.
using Serial = std::uint64_t;

/// One booking. It is dead once its slot holds another serial.
struct Record {
  Key key;
  Serial serial;
};

struct Chunk {
  static constexpr std::size_t capacity = 32;
  Chunk* next;
  /// Lets a reader fetch two chunks at once. Unset in a bucket's last two.
  Chunk* after_next;
  std::array<Record, capacity> records;
};

/// Records in the order of their arrival, in chunks that a `ChunkPool` lends.
struct Bucket {
  Chunk* head = nullptr;
  Chunk* before_tail = nullptr;
  Chunk* tail = nullptr;
  std::size_t size = 0;
};

/// Owns the memory of all buckets, and reuses it.
class ChunkPool {
 public:
  void append(Bucket& bucket, Record record) {
    const std::size_t place = bucket.size++ % Chunk::capacity;
    if (place == 0) extend(bucket);
    bucket.tail->records[place] = record;
  }

  /// Calls `visit` on each record in order.
  template <class Visit>
  static void for_each(const Bucket& bucket, Visit visit) {
    walk(bucket, visit, [](Chunk*) {});
  }

  /// Visits like `for_each`, and takes back each chunk once read, for `visit` to append with.
  template <class Visit>
  void drain(Bucket& bucket, Visit visit) {
    walk(std::exchange(bucket, {}), visit, [this](Chunk* chunk) { take_back(chunk); });
  }

 private:
  static constexpr std::size_t records_in_a_line = 64 / sizeof(Record);

  [[gnu::always_inline]] static void prefetch(const Chunk* chunk) {
    __builtin_prefetch(chunk);
    for (std::size_t i = records_in_a_line - 1; i < Chunk::capacity; i += records_in_a_line) {
      __builtin_prefetch(&chunk->records[i]);
    }
  }

  template <class Visit, class Finish>
  static void walk(Bucket bucket, Visit visit, Finish finish) {
    Chunk* chunk = bucket.head;
    for (; bucket.size > Chunk::capacity; bucket.size -= Chunk::capacity) {
      Chunk* const next = chunk->next;
      if (bucket.size > 2 * Chunk::capacity) prefetch(chunk->after_next);
      for (const Record record : chunk->records) visit(record);
      finish(std::exchange(chunk, next));
    }
    if (bucket.size == 0) return;
    for (std::size_t i = 0; i < bucket.size; ++i) visit(chunk->records[i]);
    finish(chunk);
  }

  void extend(Bucket& bucket) {
    if (free_ == nullptr) grow();
    Chunk* const chunk = std::exchange(free_, free_->next);
    (bucket.tail != nullptr ? bucket.tail->next : bucket.head) = chunk;
    if (bucket.before_tail != nullptr) bucket.before_tail->after_next = chunk;
    bucket.before_tail = std::exchange(bucket.tail, chunk);
    __builtin_prefetch(free_, 1);
  }
  void take_back(Chunk* chunk) { chunk->next = std::exchange(free_, chunk); }
  void grow();

  Chunk* free_ = nullptr;
  std::size_t chunks_ = 0;
  std::vector<std::unique_ptr<Chunk[]>> slabs_;
};

}  // namespace saltus::calendar_detail
