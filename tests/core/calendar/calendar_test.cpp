#include <saltus/core/calendar/calendar.hpp>

#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <queue>
#include <random>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include <saltus/core/errors.hpp>

namespace saltus {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

static_assert(sizeof(Calendar::Ticket) == 8 && std::is_trivially_copyable_v<Calendar::Ticket>);

TEST(Calendar, StartsEmpty) {
  Calendar calendar;
  EXPECT_TRUE(calendar.empty());
  EXPECT_EQ(calendar.next_time(), infinity);
  EXPECT_EQ(calendar.upcoming(0), nullptr);
  EXPECT_FALSE(calendar.cancel({}));
}

TEST(Calendar, RefusesNanAndStaysAsItWas) {
  Calendar calendar;
  calendar.book(1, nullptr);
  EXPECT_THROW(calendar.book(std::nan(""), nullptr), ModelError);
  EXPECT_EQ(calendar.size(), 1);
  EXPECT_EQ(calendar.pop().time, 1);
}

TEST(Calendar, OldTicketsDoNotNameLaterBookings) {
  Calendar calendar;
  const auto popped = calendar.book(1, nullptr);
  calendar.pop();
  const auto cancelled = calendar.book(1, nullptr);
  EXPECT_TRUE(calendar.cancel(cancelled));
  const auto cleared = calendar.book(1, nullptr);
  calendar.clear();
  calendar.book(1, nullptr);
  for (const auto ticket : {popped, cancelled, cleared, Calendar::Ticket{}}) {
    EXPECT_FALSE(calendar.cancel(ticket));
  }
  EXPECT_EQ(calendar.size(), 1);
}

TEST(Calendar, HintsAtTheOwnersThatComeNext) {
  Calendar calendar;
  int early = 0;
  int late = 0;
  calendar.book(2, &late);
  calendar.book(1, &early);
  EXPECT_EQ(calendar.upcoming(0), &early);
  EXPECT_EQ(calendar.upcoming(1), &late);
  EXPECT_EQ(calendar.upcoming(2), nullptr);
}

/// Does everything both to a calendar and to a heap of (time, sequence), and compares them.
class Twins {
 public:
  explicit Twins(std::size_t most_bookings) { bookings_.reserve(most_bookings); }

  std::size_t size() const { return size_; }
  std::size_t booked() const { return bookings_.size(); }

  void book(double time) {
    Booking& booking = bookings_.emplace_back();
    booking.ticket = calendar_.book(time, &booking);
    heap_.emplace(time, &booking);
    ++size_;
  }

  void cancel(std::size_t index) {
    Booking& booking = bookings_[index];
    ASSERT_EQ(calendar_.cancel(booking.ticket), booking.live);
    if (std::exchange(booking.live, false)) --size_;
  }

  void pop(double& now) {
    while (!heap_.top().second->live) heap_.pop();
    const auto [time, booking] = heap_.top();
    booking->live = false;
    ASSERT_EQ(calendar_.size(), size_--);
    ASSERT_EQ(calendar_.next_time(), time);
    const Calendar::Entry entry = calendar_.pop();
    ASSERT_EQ(entry.time, time);
    ASSERT_EQ(entry.owner, booking);
    if (std::isfinite(time)) now = time;
  }

  void clear() {
    calendar_.clear();
    for (; !heap_.empty(); heap_.pop()) heap_.top().second->live = false;
    size_ = 0;
  }

 private:
  struct Booking {
    Calendar::Ticket ticket;
    bool live = true;
  };
  using Item = std::pair<double, Booking*>;

  Calendar calendar_;
  std::vector<Booking> bookings_;
  std::priority_queue<Item, std::vector<Item>, std::greater<>> heap_;
  std::size_t size_ = 0;
};

/// Makes a time from the last one popped, a uniform draw and the number of bookings so far.
struct Times {
  const char* name;
  double (*draw)(double now, double uniform, int count);
};

double extreme(int which) {
  using Limits = std::numeric_limits<double>;
  const double sizes[] = {0.0, Limits::denorm_min(), Limits::min(), 1, Limits::max(), infinity};
  return which % 2 == 0 ? sizes[which / 2] : -sizes[which / 2];
}

constexpr Times all_times[] = {
    {"Exponential", [](double now, double u, int) { return now - std::log1p(-u); }},
    {"AllTied", [](double, double, int) { return 7.0; }},
    {"ManyTies", [](double now, double u, int) { return now + std::floor(4 * u); }},
    {"BeforeATie", [](double, double u, int n) { return n % 3 == 0 ? u : 1.0; }},
    {"NearAndFar", [](double now, double u, int n) { return now + (n % 10 == 0 ? 1e6 : 1) * u; }},
    {"Clustered", [](double, double u, int n) { return n % 5 + 1e-9 * u; }},
    {"Neighbouring", [](double, double u, int) { return 1 + 1e-13 * u; }},
    {"Geometric", [](double, double u, int) { return std::exp2(2090 * u - 1070); }},
    {"BothSigns", [](double, double u, int) { return std::sinh(1400 * (u - 0.5)); }},
    {"Extreme", [](double, double u, int) { return extreme(static_cast<int>(12 * u)); }},
    {"SomeInfinite", [](double now, double u, int n) { return n % 50 == 0 ? infinity : now + u; }},
    {"Rising", [](double, double, int n) { return 1.0 * n; }},
    {"Falling", [](double, double u, int n) { return 200 * u - n; }},
};

class CalendarOrder : public testing::TestWithParam<Times> {};

TEST_P(CalendarOrder, IsThatOfAReferenceHeap) {
  constexpr std::size_t most_bookings = 100'000;
  std::mt19937_64 random(1988);
  Twins twins(most_bookings);
  double now = 0;

  // The size drifts to each goal in turn, first with few cancellations and then with many.
  for (const unsigned cancel_percent : {5, 70}) {
    for (const std::size_t goal : {3, 40, 10, 300, 5000, 20, 1000}) {
      for (std::size_t step = 0; step < 1000 + 3 * goal; ++step) {
        if (twins.size() == 0 || random() % 100 < (twins.size() < goal ? 80 : 20)) {
          const double uniform = static_cast<double>(random() >> 11) * 0x1p-53;
          twins.book(GetParam().draw(now, uniform, static_cast<int>(twins.booked())));
        } else if (random() % 100 < cancel_percent) {
          twins.cancel(twins.booked() - 1 - random() % std::min(twins.booked(), 2 * twins.size()));
        } else {
          twins.pop(now);
        }
        ASSERT_FALSE(HasFatalFailure()) << "at step " << step << " towards " << goal;
      }
      if (goal == 300) twins.clear();
    }
    // Leaves mostly dead records, which forces a sweep.
    for (std::size_t i = 0; i < twins.booked(); ++i) {
      if (random() % 4 != 0) twins.cancel(i);
    }
    while (twins.size() > 0 && !HasFatalFailure()) twins.pop(now);
  }
}

INSTANTIATE_TEST_SUITE_P(Times, CalendarOrder, testing::ValuesIn(all_times),
                         [](const auto& test) { return std::string(test.param.name); });

}  // namespace
}  // namespace saltus
