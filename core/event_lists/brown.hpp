#pragma once

#include <cmath>
#include <saltus/core/event_lists/linear.hpp>

namespace saltus::event_lists {

/// Brown's calendar queue (Communications of the ACM 31, 1988): a sorted list for each day of a
/// year, which later years share. The year doubles and halves with the number of entries, and a day
/// then becomes three typical gaps between the first few of them.
template <class Before>
class BrownCalendar {
 public:
  explicit BrownCalendar(Before before) : before_(before), days_(2, Day(before)) {}

  void book(const Notice& notice) {
    add(notice);
    if (++size_ > 2 * days_.size()) resize(2 * days_.size());
  }

  void cancel(const Notice& notice) {
    day(date_of(notice)).cancel(notice);
    count_one_less();
  }

  Notice pop() {
    const Notice first = take_first();
    count_one_less();
    return first;
  }

 private:
  using Day = SortedList<Before>;
  static constexpr std::size_t largest_sample = 25;
  static constexpr double last_date = 0x1p62;

  std::int64_t date_of(const Notice& notice) const {
    return static_cast<std::int64_t>(
        std::clamp(std::floor(notice.time / day_length_), -last_date, last_date));
  }
  Day& day(std::int64_t date) { return days_[static_cast<std::size_t>(date) & (days_.size() - 1)]; }

  void add(const Notice& notice) {
    const std::int64_t date = date_of(notice);
    today_ = std::min(today_, date);
    day(date).book(notice);
  }

  void count_one_less() {
    if (--size_ + 2 < days_.size() / 2) resize(days_.size() / 2);
  }

  /// Turns the pages. After an empty year it goes straight to the earliest that it saw.
  Notice take_first() {
    auto earliest = static_cast<std::int64_t>(last_date);
    for (std::size_t turned = 0; turned < days_.size(); ++turned, ++today_) {
      before_.look();
      if (day(today_).empty()) continue;
      earliest = std::min(earliest, date_of(day(today_).first()));
      if (earliest == today_) break;
    }
    today_ = earliest;
    return day(today_).pop();
  }

  void resize(std::size_t days) {
    std::vector<Notice> all;
    const std::size_t sample = std::min({size_, 5 + size_ / 10, largest_sample});
    while (all.size() < sample) all.push_back(take_first());
    if (const double length = 3 * typical_gap(all); std::isnormal(length)) day_length_ = length;
    for (Day& old : std::exchange(days_, std::vector<Day>(days, Day(before_)))) {
      while (!old.empty()) all.push_back(old.pop());
    }
    today_ = static_cast<std::int64_t>(last_date);
    // Backwards, most go to the head of their day.
    for (; !all.empty(); all.pop_back()) add(all.back());
  }

  /// The mean gap, leaving out those of over twice the mean of all.
  static double typical_gap(const std::vector<Notice>& sorted) {
    if (sorted.size() < 2) return 0;
    const double mean =
        (sorted.back().time - sorted.front().time) / static_cast<double>(sorted.size() - 1);
    double sum = 0;
    double count = 0;
    for (std::size_t i = 1; i < sorted.size(); ++i) {
      const double gap = sorted[i].time - sorted[i - 1].time;
      if (gap > 2 * mean) continue;
      sum += gap;
      ++count;
    }
    return sum / count;
  }

  Before before_;
  std::vector<Day> days_;  ///< A power of two.
  double day_length_ = 1;
  std::int64_t today_ = 0;  ///< No entry is earlier.
  std::size_t size_ = 0;
};

}  // namespace saltus::event_lists
