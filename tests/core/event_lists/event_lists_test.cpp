#include <gtest/gtest.h>

#include <random>
#include <saltus/core/event_lists/replay.hpp>
#include <saltus/core/events/timers.hpp>

namespace saltus {
namespace {

using event_lists::Notice;
using Verb = Bookings::Verb;

/// A list that swells and drains twice, with the pops that a search through all entries gives.
Bookings random_bookings(const std::function<double(std::mt19937_64&)>& delay) {
  std::mt19937_64 random(7);
  Bookings bookings;
  std::vector<Notice> pending;
  std::uint64_t serial = 0;
  for (int step = 0; step < 4000; ++step) {
    const bool swells = step / 1000 % 2 == 0;
    if (pending.empty() || random() % 100 < (swells ? 65U : 33U)) {
      pending.push_back({bookings.time + delay(random), serial++});
      bookings.steps.push_back({Verb::book, pending.back()});
      continue;
    }
    const bool cancels = random() % 3 == 0;
    const auto place = cancels ? pending.begin() + static_cast<int>(random() % pending.size())
                               : std::ranges::min_element(pending);
    bookings.steps.push_back({cancels ? Verb::cancel : Verb::pop, *place});
    if (!cancels) bookings.time = place->time;
    pending.erase(place);
  }
  return bookings;
}

void expect_one_order(const std::function<double(std::mt19937_64&)>& delay) {
  std::vector<Replay> replays;
  ASSERT_NO_THROW(replays = replay_on_all(random_bookings(delay), infinity));
  ASSERT_EQ(replays.size(), 9);
  for (const Replay& replay : replays) EXPECT_EQ(replay.share, 1) << replay.list;
}

TEST(EventLists, AllPopSpreadTimesInOneOrder) {
  expect_one_order(std::exponential_distribution<>(1));
}

TEST(EventLists, AllPopTiesInTheOrderOfBooking) {
  expect_one_order([](std::mt19937_64& random) { return static_cast<double>(random() % 3); });
}

TEST(EventLists, AllPopTimesOfEverySizeInOneOrder) {
  expect_one_order([](std::mt19937_64& random) {
    return std::pow(10, static_cast<double>(random() % 600) - 300);
  });
}

TEST(EventLists, AShortCalendarSearchesAsASortedListDoes) {
  Model model;
  for (const double gap : {1.0, 1.3, 2.9, 7.1}) every(model, gap, [](saltus::Run&) {});
  const std::vector<Replay> replays = replay_on_all(record_bookings(model, {.until = 50}));
  EXPECT_GT(replays[1].mean_search, 1);
  EXPECT_EQ(replays.back().mean_search, replays[1].mean_search);
}

template <class Before>
struct Stack {
  explicit Stack(Before /*before*/) {}
  void book(const Notice& notice) { notices.push_back(notice); }
  void cancel(const Notice& notice) { std::erase(notices, notice); }
  Notice pop() {
    const Notice last = notices.back();
    notices.pop_back();
    return last;
  }
  std::vector<Notice> notices;
};

TEST(EventLists, AReplayNoticesAListThatPopsOutOfOrder) {
  const Bookings bookings = random_bookings(std::exponential_distribution<>(1));
  EXPECT_THROW(replay<Stack>("stack", bookings), std::logic_error);
}

TEST(EventLists, AReplayThatRunsOutOfBudgetSaysHowFarItGot) {
  for (const Replay& replay : replay_on_all(random_bookings([](auto&) { return 1; }), -1)) {
    EXPECT_EQ(replay.share, 1024 / 4000.0) << replay.list;
  }
}

TEST(Bookings, AreWhatTheRunAskedOfItsCalendar) {
  Model model;
  at(model, 1.0, [](saltus::Run& run) {
    const EventId dropped = run.schedule_at(5, [](saltus::Run&) {});
    run.schedule_at(2, [=](saltus::Run& later) { later.cancel(dropped); });
  });
  const Bookings bookings = record_bookings(model, {});
  std::vector<std::pair<Verb, double>> steps;
  steps.reserve(bookings.steps.size());
  for (const auto& [verb, notice] : bookings.steps) steps.emplace_back(verb, notice.time);
  const decltype(steps) expected{{Verb::book, 1}, {Verb::pop, 1}, {Verb::book, 5},
                                 {Verb::book, 2}, {Verb::pop, 2}, {Verb::cancel, 5}};
  EXPECT_EQ(steps, expected);
  EXPECT_EQ(bookings.mean_pending(), 1.5);
}

TEST(Bookings, OfAnEndlessRunEndWhenTheRecordIsFull) {
  Model model;
  every(model, 1.0, [](saltus::Run&) {});
  const Bookings bookings = record_bookings(model, {}, {.most_steps = 100});
  EXPECT_EQ(bookings.steps.size(), 100);
  EXPECT_EQ(bookings.status, Status::stopped);
  EXPECT_EQ(bookings.time, 50);
}

}  // namespace
}  // namespace saltus
