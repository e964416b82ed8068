#include <cmath>
#include <cstddef>
#include <random>
#include <vector>

#include <gtest/gtest.h>

#include <saltus/core/calendar/calendar.hpp>

#include "support/heap_use.hpp"

namespace saltus {
namespace {

/// Actors that each hold one booking, an exponential delay after the last event.
class Actors {
 public:
  explicit Actors(std::size_t count) : tickets_(count) {}

  void start() {
    calendar.clear();
    random_.seed(7);
    now_ = 0;
    for (Calendar::Ticket& ticket : tickets_) book(ticket);
  }

  /// Each event also makes a random actor change its plan.
  void run(std::size_t events) {
    for (; events > 0; --events) {
      const auto [time, owner] = calendar.pop();
      now_ = time;
      book(*static_cast<Calendar::Ticket*>(owner));
      Calendar::Ticket& ticket = tickets_[random_() % tickets_.size()];
      calendar.cancel(ticket);
      book(ticket);
    }
  }

  Calendar calendar;

 private:
  void book(Calendar::Ticket& ticket) { ticket = calendar.book(now_ + delay_(random_), &ticket); }

  std::vector<Calendar::Ticket> tickets_;
  std::mt19937_64 random_;
  std::exponential_distribution<double> delay_;
  double now_ = 0;
};

TEST(CalendarMemory, IsNoneUntilTheFirstBooking) {
  const std::size_t before = heap_use().allocations;
  Calendar calendar;
  calendar.clear();
  EXPECT_EQ(heap_use().allocations, before);
  calendar.book(1, nullptr);
  EXPECT_GT(heap_use().allocations, before);
}

TEST(CalendarMemory, StaysFlatWhenAFarPredictionIsRebookedTenMillionTimes) {
  for (const std::size_t others : {0, 1000}) {
    Actors actors(others);
    actors.start();
    Calendar::Ticket far;
    const auto rebook = [&](int times) {
      for (int i = 0; i < times; ++i) {
        actors.calendar.cancel(far);
        far = actors.calendar.book(1e9 + i, nullptr);
      }
    };
    rebook(10'000);
    const std::size_t settled = heap_use().allocations;
    rebook(others == 0 ? 100'000 : 10'000'000);
    EXPECT_EQ(heap_use().allocations, settled);
    EXPECT_EQ(actors.calendar.size(), others + 1);
  }
}

TEST(CalendarMemory, IsUnderAHundredBytesAnEntry) {
  for (const std::ptrdiff_t count : {1000, 7000, 50'000}) {
    Actors actors(count);
    const std::ptrdiff_t before = heap_use().bytes_held;
    actors.start();
    actors.run(100'000);
    EXPECT_LT((heap_use().bytes_held - before) / count, 100) << count << " entries";
  }
}

// Only a new peak allocates, so the warm-up is long enough for chance to have reached its peaks.
TEST(CalendarMemory, IsNotAllocatedInSteadyState) {
  for (const std::size_t count : {5, 100, 2000}) {
    Actors actors(count);
    actors.start();
    actors.run(200'000);
    const std::size_t settled = heap_use().allocations;
    actors.run(100'000);
    EXPECT_EQ(heap_use().allocations, settled) << count << " entries";
  }
}

TEST(CalendarMemory, IsKeptForTheNextRun) {
  Actors actors(3000);
  actors.start();
  actors.run(10'000);
  const std::size_t settled = heap_use().allocations;
  actors.start();
  actors.run(10'000);
  EXPECT_EQ(heap_use().allocations, settled);
}

}  // namespace
}  // namespace saltus
