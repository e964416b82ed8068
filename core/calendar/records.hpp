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

constexpr Key mirror_negatives(Key bits) { return bits ^ ((bits >> 63) & after_all_times); }

/// Adding zero turns -0 into +0, with which it must tie.
constexpr Key key_of(double time) { return mirror_negatives(std::bit_cast<Key>(time + 0.0)); }
constexpr double time_of(Key key) { return std::bit_cast<double>(mirror_negatives(key)); }

/// One booking. It is dead once its slot has moved on to another generation.
struct Record {
  Key key;
  std::uint32_t slot;
  std::uint32_t generation;
};

struct Chunk {
  static constexpr std::size_t capacity = 16;
  Chunk* next;
  std::array<Record, capacity> records;
};

/// Records in the order of their arrival, in chunks that a `ChunkPool` lends.
struct Bucket {
  Chunk* head = nullptr;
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
  template <class Visit, class Finish>
  static void walk(Bucket bucket, Visit visit, Finish finish) {
    Chunk* chunk = bucket.head;
    for (; bucket.size > Chunk::capacity; bucket.size -= Chunk::capacity) {
      Chunk* const next = chunk->next;
      for (std::size_t i = 0; i < Chunk::capacity; i += 4) __builtin_prefetch(&next->records[i]);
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
    bucket.tail = chunk;
  }
  void take_back(Chunk* chunk) { chunk->next = std::exchange(free_, chunk); }
  void grow();

  Chunk* free_ = nullptr;
  std::size_t chunks_ = 0;
  std::vector<std::unique_ptr<Chunk[]>> slabs_;
};

}  // namespace saltus::calendar_detail
