#pragma once

#include <algorithm>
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
/// Memory is allocated only at a new peak: under 100 bytes an entry, plus about 16 kB.
class Calendar {
  using Serial = calendar_detail::Serial;
  static constexpr Serial no_serial = std::numeric_limits<Serial>::max();

 public:
  /// Names one booking, and never a later one. A default ticket names nothing.
  class Ticket {
   public:
    Ticket() = default;
    bool operator==(const Ticket&) const = default;

   private:
    friend Calendar;
    explicit Ticket(Serial serial) : serial_(serial) {}

    Serial serial_ = no_serial;
  };

  struct Entry {
    double time;
    void* owner;
  };

  /// Takes any time but NaN (a `ModelError`), even one before the last popped. Of equal times, the
  /// first booked pops first.
  [[gnu::always_inline]] Ticket book(double time, void* owner) {
    if (std::isnan(time)) refuse_nan();
    if (has_room_at_hand()) return book_at_hand(time, owner);
    if (next_serial_ == no_serial) add_slot();
    const Record record = enrol(time, owner);
    if (record.key >= run_end_) {
      ladder_.add(record);
    } else {
      insert_with_care(record);
    }
    return Ticket(record.serial);
  }

  /// Whether `book_at_hand` may stand for `book`, given a time that is a number. It calls nothing,
  /// so its caller need save no registers.
  bool has_room_at_hand() const { return size_ < small_size_ && next_serial_ != no_serial; }

  [[gnu::always_inline]] Ticket book_at_hand(double time, void* owner) {
    const Record record = enrol(time, owner);
    insert_in_run(record);
    return Ticket(record.serial);
  }

  /// False if the entry has been popped, cancelled or cleared, or the ticket names nothing.
  bool cancel(Ticket ticket) {
    const Serial serial = ticket.serial_;
    if (slot_of(serial) >= slots_.size() || !is_live(serial)) return false;
    release(serial);
    if (size_ < small_size_) {
      erase_from_run(serial);
      note_next_time();
      return true;
    }
    small_size_ = 0;
    if (++dead_ > size_ || run_.back().serial == serial) advance();
    return true;
  }

  bool empty() const { return size_ == 0; }
  std::size_t size() const { return size_; }

  /// Infinity when the calendar is empty.
  double next_time() const { return next_time_; }

  /// Removes the earliest entry. The calendar must not be empty.
  [[gnu::always_inline]] Entry pop() {
    const Serial serial = run_.back().serial;
    const Entry entry{next_time_, slots_[slot_of(serial)].owner};
    run_.pop_back();
    const bool is_small = size_ <= small_size_;
    release(serial);
    note_next_time();
    if (is_small) return entry;
    if (run_.size() > look_ahead) prefetch_slot(look_ahead);
    if (run_.empty() || (dead_ != 0 && !is_live(serial_ahead(0)))) advance();
    return entry;
  }

  /// A hint for prefetching: the owner of about the entry that pops after `ahead` others, or null.
  void* upcoming(std::size_t ahead) const {
    if (ahead >= run_.size() || !is_live(serial_ahead(ahead))) return nullptr;
    return slots_[slot_of(serial_ahead(ahead))].owner;
  }

  /// Cancels every entry, and keeps the memory.
  void clear();

  /// For the study of event lists: the entries that a booking or a cancellation would look at, and
  /// all those that sorting has looked at so far.
  std::size_t search_to_book(double time) const;
  std::size_t search_to_cancel(Ticket ticket) const;
  std::uint64_t searches_in_sorting() const { return ladder_.searches(); }

 private:
  using Record = calendar_detail::Record;

  /// A slot in use holds its booking's serial. A free one holds the next serial of the next free
  /// slot, which matches no ticket of its own.
  struct Slot {
    void* owner = nullptr;
    Serial serial = no_serial;
  };

  static constexpr Serial one_generation = Serial{1} << 32;
  static constexpr std::size_t short_run = 32;
  static constexpr std::size_t look_ahead = 16;

  static std::size_t slot_of(Serial serial) { return serial % one_generation; }
  bool is_live(Serial serial) const { return slots_[slot_of(serial)].serial == serial; }
  Serial serial_ahead(std::size_t ahead) const { return run_[run_.size() - 1 - ahead].serial; }

  // Left to itself, GCC may drop a call to a function that only prefetches.
  [[gnu::always_inline]] void prefetch_slot(std::size_t ahead) const {
    __builtin_prefetch(&slots_[slot_of(serial_ahead(ahead))]);
  }

  /// Gives the booking a free slot, and leaves it to be placed.
  [[gnu::always_inline]] Record enrol(double time, void* owner) {
    const Record record{calendar_detail::key_of(time), next_serial_};
    Slot& slot = slots_[slot_of(record.serial)];
    next_serial_ = std::exchange(slot.serial, record.serial);
    slot.owner = owner;
    ++size_;
    next_time_ = std::min(time, next_time_);
    return record;
  }

  /// A slot that has used up its generations is retired, so that no old ticket comes back to life.
  void release(Serial serial) {
    --size_;
    Slot& slot = slots_[slot_of(serial)];
    if (__builtin_add_overflow(serial, one_generation, &serial)) [[unlikely]] {
      slot.serial = no_serial;
    } else {
      slot.serial = std::exchange(next_serial_, serial);
    }
  }

  void note_next_time() { next_time_ = calendar_detail::time_of(run_.back().key); }

  /// Inserts behind all records of the same or an earlier time, and returns how many those are.
  /// Fields move one by one: a 16-byte load stalls on two 8-byte stores that are still in flight.
  [[gnu::always_inline]] std::size_t insert_in_run(Record record) {
    Record* const last = &run_.add_back();
    Record* place = last;
    for (; place != run_.begin() && place[-1].key <= record.key; --place) {
      *place = {place[-1].key, place[-1].serial};
    }
    *place = record;
    return static_cast<std::size_t>(last - place);
  }

  void erase_from_run(Serial serial) {
    Record* place = &run_.back();
    for (Record carried = *place; carried.serial != serial;) std::swap(carried, *--place);
    run_.pop_back();
  }

  [[noreturn]] static void refuse_nan();
  void add_slot();
  void insert_with_care(Record record);
  void advance();
  void refill_run();
  void sweep_run();

  /// Between calls its last record is live, unless the calendar is empty.
  calendar_detail::SortedRun run_;
  /// Bookings from here on go to the ladder. After all times while the run is the whole calendar.
  calendar_detail::Key run_end_ = calendar_detail::after_all_times;
  std::vector<Slot> slots_;
  std::size_t size_ = 0;
  Serial next_serial_ = no_serial;
  double next_time_ = std::numeric_limits<double>::infinity();
  /// `short_run` while the run is the whole calendar, with no dead records and room for so many.
  /// Otherwise 0.
  std::size_t small_size_ = 0;
  std::size_t dead_ = 0;
  /// Records moved by insertions into this run, beyond what a short run would have cost.
  std::size_t excess_moves_ = 0;
  calendar_detail::Ladder ladder_;
};

}  // namespace saltus
