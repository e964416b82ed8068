#include <saltus/core/calendar/calendar.hpp>

#include <algorithm>

#include <saltus/core/errors.hpp>

namespace saltus {

using calendar_detail::after_all_times;

void Calendar::refuse_nan() { throw ModelError("cannot book an event at a time that is NaN"); }

void Calendar::add_slot() {
  if (slots_.size() == slot_of(no_serial))
    throw ModelError("cannot book over 4 billion events at once");
  if (slots_.empty()) {
    run_.reserve(short_run);
    small_size_ = short_run;
  }
  // Doubling would leave up to 16 bytes an entry unused.
  if (slots_.size() == slots_.capacity()) slots_.reserve(short_run + slots_.size() * 3 / 2);
  next_serial_ = slots_.size();
  slots_.emplace_back();
}

/// Once insertions have cost as much as splitting the run would, it is split.
void Calendar::insert_with_care(Record record) {
  const bool is_short = run_.size() < short_run;
  run_.reserve(run_.size() + 1);
  const std::size_t moves = insert_in_run(record);
  if (is_short) return;
  excess_moves_ += std::max(moves, short_run / 2) - short_run / 2;
  if (excess_moves_ <= 8 * run_.size()) return;
  ladder_.take_back(run_);
  advance();
}

/// Brings a live record to the end of the run, if there is one.
void Calendar::advance() {
  refill_run();
  note_next_time();
  small_size_ = run_end_ == after_all_times && dead_ == 0 ? short_run : 0;
}

void Calendar::refill_run() {
  if (dead_ > size_) {
    ladder_.gather(run_, [this](Record record) { return is_live(record.serial); });
    dead_ = 0;
  }
  while (true) {
    for (; dead_ != 0 && !run_.empty() && !is_live(serial_ahead(0)); --dead_) run_.pop_back();
    if (!run_.empty()) return;
    excess_moves_ = 0;
    run_end_ = after_all_times;
    if (ladder_.empty()) return;

    ladder_.next_run(run_, size_);
    if (!ladder_.empty() || run_.size() > short_run) run_end_ = run_.front().key;
    if (dead_ > size_ / 8) sweep_run();
    for (std::size_t ahead = 0; ahead < std::min(look_ahead + 1, run_.size()); ++ahead) {
      prefetch_slot(ahead);
    }
  }
}

/// Drops the run's dead records without a branch, so that the slots' cache misses overlap. The
/// first record stays, because it marks where the run ends.
void Calendar::sweep_run() {
  std::size_t kept = 1;
  for (const Record* record = run_.begin() + 1; record != run_.end(); ++record) {
    run_[kept] = *record;
    kept += is_live(record->serial) ? 1 : 0;
  }
  dead_ -= run_.size() - kept;
  run_.resize(kept);
}

std::size_t Calendar::search_to_book(double time) const {
  const calendar_detail::Key key = calendar_detail::key_of(time);
  if (key >= run_end_) return 1;
  const auto passed = std::ranges::count_if(run_, [=](Record other) { return other.key <= key; });
  return std::min(static_cast<std::size_t>(passed) + 1, run_.size());
}

std::size_t Calendar::search_to_cancel(Ticket ticket) const {
  if (size_ > small_size_) return 1;
  const auto place = std::ranges::find(run_, ticket.serial_, &Record::serial);
  return static_cast<std::size_t>(run_.end() - place);
}

void Calendar::clear() {
  if (slots_.empty()) return;
  ladder_.gather(run_, [this](Record record) {
    if (is_live(record.serial)) release(record.serial);
    return false;
  });
  dead_ = 0;
  advance();
}

}  // namespace saltus
