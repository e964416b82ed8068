// The hold model: N events are pending; the first is popped, and booked again a random delay later.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <queue>
#include <random>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include <saltus/core/calendar/calendar.hpp>

#include "require.hpp"

namespace saltus {
namespace {

enum class Load { plain, ties, mix, reschedule };

/// A sequence number counts bookings in its high bits, and names the actor in its low ones.
constexpr int actor_bits = 20;
std::size_t actor_of(std::uint64_t sequence) { return sequence % (1U << actor_bits); }

struct Event {
  double time;
  std::uint64_t sequence;

  bool operator>(const Event& other) const {
    return time > other.time || (time == other.time && sequence > other.sequence);
  }
};

/// The baseline. It drops a replaced event when that reaches the top.
template <bool Replaces>
class HeapQueue {
 public:
  explicit HeapQueue(std::size_t actors) : latest_(Replaces ? actors : 0) {}

  void book(Event event) {
    if constexpr (Replaces) latest_[actor_of(event.sequence)] = event.sequence;
    heap_.push(event);
  }
  std::uint64_t cancel(std::size_t actor) { return latest_[actor]; }
  Event pop() {
    while (true) {
      const Event event = heap_.top();
      heap_.pop();
      if (!Replaces || latest_[actor_of(event.sequence)] == event.sequence) return event;
    }
  }

 private:
  std::priority_queue<Event, std::vector<Event>, std::greater<>> heap_;
  std::vector<std::uint64_t> latest_;
};

template <bool Replaces>
class CalendarQueue {
 public:
  explicit CalendarQueue(std::size_t actors) : latest_(Replaces ? actors : 0) {}

  void book(Event event) {
    const auto ticket = calendar_.book(event.time, std::bit_cast<void*>(event.sequence));
    if constexpr (Replaces) latest_[actor_of(event.sequence)] = {ticket, event.sequence};
  }
  std::uint64_t cancel(std::size_t actor) {
    calendar_.cancel(latest_[actor].ticket);
    return latest_[actor].sequence;
  }
  Event pop() {
    const auto [time, owner] = calendar_.pop();
    return {time, std::bit_cast<std::uint64_t>(owner)};
  }

 private:
  struct Booking {
    Calendar::Ticket ticket;
    std::uint64_t sequence;
  };

  Calendar calendar_;
  std::vector<Booking> latest_;
};

/// Drawn beforehand so that only the queue is timed, and too many for a branch predictor to learn.
constexpr std::size_t delay_count = 1U << 18;

std::vector<double> draw_delays(Load load) {
  std::mt19937_64 random(1);
  std::exponential_distribution<double> exponential;
  std::vector<double> delays(delay_count);
  for (double& delay : delays) {
    delay = exponential(random);
    if (load == Load::ties) delay = std::floor(4 * delay);
    if (load == Load::mix && random() % 10 == 0) delay *= 1000;
  }
  return delays;
}

template <template <bool> class Queue, Load load>
void hold(benchmark::State& state, std::size_t pending) {
  Queue<load == Load::reschedule> queue(pending);
  const std::vector<double> delays = draw_delays(load);
  std::uint64_t bookings = 0;
  std::uint64_t balance = 0;
  std::uint64_t disorders = 0;
  std::uint64_t victims = 1;
  Event last{0, 0};

  const auto book = [&](std::size_t actor) {
    const std::uint64_t sequence = ++bookings << actor_bits | actor;
    balance += sequence;
    queue.book({last.time + delays[bookings % delay_count], sequence});
  };
  const auto pop = [&] {
    const Event event = queue.pop();
    disorders += event > last ? 0 : 1;
    balance -= event.sequence;
    last = event;
    return actor_of(event.sequence);
  };
  const auto step = [&] {
    book(pop());
    if constexpr (load == Load::reschedule) {
      victims = victims * 6364136223846793005U + 1;  // Knuth's MMIX multiplier
      const std::size_t actor = (victims >> 32) * pending >> 32;
      balance -= queue.cancel(actor);
      book(actor);
    }
  };

  for (std::size_t actor = 0; actor < pending; ++actor) book(actor);
  for (std::size_t warm_up = 0; warm_up < pending; ++warm_up) step();
  // The calendar works in bursts, so a fair sample turns the whole queue over more than once.
  const auto batch = static_cast<benchmark::IterationCount>(std::max(2 * pending, delay_count));
  while (state.KeepRunningBatch(batch)) {
    for (benchmark::IterationCount i = 0; i < batch; ++i) step();
  }
  state.SetItemsProcessed(state.iterations());

  for (std::size_t left = pending; left > 0; --left) pop();
  require(disorders == 0, "events pop in order of time, and ties in order of booking");
  require(balance == 0, "each event is popped or cancelled once");
}

template <Load load>
void add_holds(const std::string& prefix) {
  for (const std::size_t pending : {10, 1000, 100'000, 1'000'000}) {
    const std::string name = prefix + std::to_string(pending);
    benchmark::RegisterBenchmark((name + "/baseline").c_str(), hold<HeapQueue, load>, pending);
    benchmark::RegisterBenchmark((name + "/cpp").c_str(), hold<CalendarQueue, load>, pending);
  }
}

[[maybe_unused]] const bool registered = [] {
  add_holds<Load::plain>("hold_");
  add_holds<Load::ties>("hold_ties_");
  add_holds<Load::mix>("hold_mix_");
  add_holds<Load::reschedule>("hold_reschedule_");
  return true;
}();

}  // namespace
}  // namespace saltus
