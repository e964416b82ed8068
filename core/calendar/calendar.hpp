#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include <saltus/core/calendar/ladder.hpp>

namespace saltus {

/// The pending events, in order of time, at a constant cost each and with nothing to tune.
///
/// Sorting is put off until it is cheap. Only the next few entries are in order, in the run, which
/// is the whole calendar while that is small. The rest wait unsorted in the buckets of a ladder
/// (after Tang, Goh and Thng, ACM TOMACS 15, 2005). When the run is used up, the earliest bucket is
/// counting-sorted into it, or first split into finer buckets if it is large. Widths come from the
/// bucket's own least and greatest times, so no distribution of times has to be guessed.
///
/// Every move keeps ties in order, so entries need no sequence number. Cancelling only moves a
/// slot on to its next generation; dead records are swept out when they outnumber the living.
class Calendar {
  static constexpr std::uint32_t no_slot = std::numeric_limits<std::uint32_t>::max();

 public:
  /// Names one booking, and never a later one. A default ticket names nothing.
  class Ticket {
   public:
    Ticket() = default;
    bool operator==(const Ticket&) const = default;

   private:
    friend Calendar;
    Ticket(std::uint32_t slot, std::uint32_t generation) : slot_(slot), generation_(generation) {}

    std::uint32_t slot_ = no_slot;
    std::uint32_t generation_ = 0;
  };

  struct Entry {
    double time;
    void* owner;
  };

  /// Takes any time but NaN (a `ModelError`), even one before the last popped. Of equal times, the
  /// first booked pops first.
  Ticket book(double time, void* owner) {
    if (std::isnan(time)) refuse_nan();
    if (free_slot_ == no_slot) add_slot();
    const std::uint32_t index = free_slot_;
    Slot& slot = slots_[index];
    free_slot_ = slot.next_free;
    slot.owner = owner;
    ++size_;

    const Record record{calendar_detail::key_of(time), index, slot.generation};
    if (record.key >= run_end_) {
      ladder_.add(record);
    } else if (run_.size() < short_run) {
      insert_sorted(run_, record);
    } else {
      insert_in_long_run(record);
    }
    return {record.slot, record.generation};
  }

  /// False if the entry has been popped, cancelled or cleared, or the ticket names nothing.
  bool cancel(Ticket ticket) {
    if (ticket.slot_ >= slots_.size() || slots_[ticket.slot_].generation != ticket.generation_) {
      return false;
    }
    release(ticket.slot_);
    if (run_end_ == calendar_detail::after_all_times && dead_ == 0 && run_.size() <= short_run) {
      erase_from_run(ticket.slot_);
    } else if (++dead_ > size_ || run_.back().slot == ticket.slot_) {
      advance();
    }
    return true;
  }

  bool empty() const { return size_ == 0; }
  std::size_t size() const { return size_; }

  /// Infinity when the calendar is empty.
  double next_time() const {
    return empty() ? std::numeric_limits<double>::infinity()
                   : calendar_detail::time_of(run_.back().key);
  }

  /// Removes the earliest entry. The calendar must not be empty.
  Entry pop() {
    const Record record = run_.back();
    run_.pop_back();
    const Entry entry{calendar_detail::time_of(record.key), slots_[record.slot].owner};
    release(record.slot);
    if (run_.size() > look_ahead) __builtin_prefetch(&slots_[record_ahead(look_ahead).slot]);
    if (run_.empty() ? run_end_ != calendar_detail::after_all_times
                     : dead_ != 0 && !is_live(run_.back())) {
      advance();
    }
    return entry;
  }

  /// A hint for prefetching: the owner of about the entry that pops after `ahead` others, or null.
  void* upcoming(std::size_t ahead) const {
    if (ahead >= run_.size() || !is_live(record_ahead(ahead))) return nullptr;
    return slots_[record_ahead(ahead).slot].owner;
  }

  /// Cancels every entry, and keeps the memory.
  void clear();

 private:
  using Record = calendar_detail::Record;

  struct Slot {
    void* owner = nullptr;
    std::uint32_t generation = 0;
    std::uint32_t next_free = no_slot;
  };

  static constexpr std::size_t short_run = 32;
  static constexpr std::size_t look_ahead = 16;

  bool is_live(Record record) const { return slots_[record.slot].generation == record.generation; }
  const Record& record_ahead(std::size_t ahead) const { return run_[run_.size() - 1 - ahead]; }

  /// A slot that has used up its generations is retired, so that no old ticket comes back to life.
  void release(std::uint32_t index) {
    --size_;
    Slot& slot = slots_[index];
    if (++slot.generation == std::numeric_limits<std::uint32_t>::max()) [[unlikely]]
      return;
    slot.next_free = std::exchange(free_slot_, index);
  }

  void erase_from_run(std::uint32_t slot) {
    Record* place = &run_.back();
    for (Record carried = *place; carried.slot != slot;) std::swap(carried, *--place);
    run_.pop_back();
  }

  [[noreturn]] static void refuse_nan();
  void add_slot();
  void insert_in_long_run(Record record);
  void advance();
  void sweep_run();

  /// Between calls its last record is live, unless the calendar is empty.
  calendar_detail::SortedRun run_;
  /// Bookings from here on go to the ladder. After all times while the run is the whole calendar.
  calendar_detail::Key run_end_ = calendar_detail::after_all_times;
  std::vector<Slot> slots_;
  std::size_t size_ = 0;
  std::uint32_t free_slot_ = no_slot;
  std::size_t dead_ = 0;
  /// Records moved by insertions into this run, beyond what a short run would have cost.
  std::size_t excess_moves_ = 0;
  calendar_detail::Ladder ladder_;
};

}  // namespace saltus
