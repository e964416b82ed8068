#pragma once

#include <saltus/core/calendar/records.hpp>

namespace saltus::calendar_detail {

/// Records sorted from the last to fire down to the next, so that popping moves nothing. Unlike a
/// vector it grows only when told to, and it has a `back` when it is empty: one at infinity.
class SortedRun {
 public:
  SortedRun() = default;
  SortedRun(const SortedRun&) = delete;
  SortedRun& operator=(const SortedRun&) = delete;

  Record* begin() const { return first_; }
  Record* end() const { return end_; }
  bool empty() const { return end_ == first_; }
  std::size_t size() const { return static_cast<std::size_t>(end_ - first_); }

  Record& operator[](std::size_t index) const { return first_[index]; }
  Record& front() const { return *first_; }
  Record& back() const { return end_[-1]; }

  /// These two need room, and leave the new records to be filled.
  Record& add_back() { return *end_++; }
  void resize(std::size_t size) { end_ = first_ + size; }

  void pop_back() { --end_; }

  void reserve(std::size_t room) {
    if (room >= storage_.size()) grow(room);
  }

 private:
  void grow(std::size_t room) {
    const std::size_t count = size();
    storage_.resize(1 + std::bit_ceil(room), {key_of(std::numeric_limits<double>::infinity()), 0});
    first_ = storage_.data() + 1;
    resize(count);
  }

  Record* first_ = nullptr;
  Record* end_ = nullptr;
  std::vector<Record> storage_;
};

}  // namespace saltus::calendar_detail
