#include <support/diary.hpp>

namespace saltus::test {
namespace {

/// Jobs that preempt, time out, race and are interrupted, on machines that break down and change
/// capacity. All times are whole numbers, so that most of them tie.
struct Mayhem {
  explicit Mayhem(std::uint64_t seed) : random(seed) {
    for (const Order order : {Order::lowest, Order::highest, Order::fifo, Order::lifo}) {
      machines.emplace_back(model, fmt::format("machine {}", machines.size()), 3, order);
    }
    every(model, 1, [this](Run& run) { disturb(run); });
  }

  double draw(double low, double high) { return static_cast<double>(random.integer(low, high)); }
  std::size_t pick(std::size_t count) { return random() % count; }

  void see_time(const Run& run) {
    EXPECT_GE(run.now(), latest);
    latest = run.now();
  }

  // Only the head of a queue displaces, and only a worse key, so most requests must try to.
  Request request_for(std::size_t machine) {
    return {.units = draw(1, 3),
            .key = draw(0, 5),
            .preempt = machine < 2 && random.bernoulli(0.8),
            .timeout = random.bernoulli(0.5) ? draw(0, 3) : infinity};
  }

  /// Books units as held for as long as it lives.
  struct Entry {
    Entry(double& total, double units) : total_(total += units), units_(units) {}
    Entry(const Entry&) = delete;
    ~Entry() { total_ -= units_; }

   private:
    double& total_;
    double units_;
  };

  // Who waits for a second machine must give up in the end: its holder may have been displaced.
  Process work(Run& run, std::size_t machine, double patience) {
    Request request = request_for(machine);
    request.timeout = std::min(request.timeout, patience);
    Hold hold = co_await run[machines[machine]].seize(request);
    see_time(run);
    if (!hold) co_return;
    const Entry entry(held.at(machine), request.units);
    const double began = run.now(), length = draw(0, 3);
    co_await after(length);
    see_time(run);
    EXPECT_GE(run.now() - began, length);
    EXPECT_EQ(run[machines[machine].down], 0);
    EXPECT_GE(run[machines[machine].busy], request.units);
    if (machine < 2 && random.bernoulli(0.4)) co_await work(run, 2 + pick(2), 4);
    if (random.bernoulli(0.5)) hold.release();
  }

  Process live(Run& run) {
    try {
      co_await work(run, pick(4), infinity);
      const double patience = draw(0, 2);
      if (random.bernoulli(0.5)) {
        const auto first = co_await first_of(run[tokens].put(1), after(patience));
        put += first.index() == 0 ? 1 : 0;
      } else {
        const auto first =
            co_await first_of(run[machines[0]].seize(), run[tokens].take(), after(patience));
        taken += first.index() == 1 ? 1 : 0;
      }
    } catch (const Interrupt&) {
      ++interrupted;
    }
    see_time(run);
    ++ended;
  }

  void disturb(Run& run) {
    see_time(run);
    const bool is_over = run.now() > 150;
    for (const Resource& machine : machines) {
      if (is_over || random.bernoulli(0.2)) run.set(machine.capacity, is_over ? 3 : draw(0, 4));
      run.set(machine.down, !is_over && random.bernoulli(0.15) ? 1 : 0);
    }
    if (is_over) return;
    for (std::size_t count = pick(6); count > 0; --count) {
      started.push_back(start(run, [this](Run& own) { return live(own); }));
    }
    if (started.size() > 12) interrupt(run, started[started.size() - 1 - pick(12)]);
  }

  /// Between instants, every unit in use belongs to a job that knows of it.
  void audit(const Run& run) {
    for (std::size_t k = 0; k < machines.size(); ++k) {
      const double busy = run[machines[k].busy];
      EXPECT_GE(std::min(busy, run[machines[k].queue]), 0);
      EXPECT_LE(busy, 4);
      if (k >= 2 && run[machines[k].down + machines[0].queue + machines[1].queue +
                        machines[0].down + machines[1].down] == 0) {
        EXPECT_EQ(busy, held.at(k));
      }
    }
  }

  Random random;
  Model model;
  std::vector<Resource> machines;
  Store<int> tokens{model, "tokens", 2};
  std::vector<ProcessId> started;
  std::array<double, 4> held{};
  double latest = 0;
  std::size_t ended = 0, interrupted = 0, put = 0, taken = 0;
};

TEST(Mayhem, TimeNeverRunsBackNothingIsLostAndEachUnitIsReleasedOnce) {
  std::uint64_t displaced = 0, gave_up = 0, interrupted = 0;
  for (std::uint64_t seed = 1; seed <= 24; ++seed) {
    SCOPED_TRACE(seed);
    Mayhem mayhem(seed);
    Simulation simulation(mayhem.model, {.slice = seed % 3 == 0 ? 0.5 : 0});
    simulation.sample_every(1, [&](auto& run) { mayhem.audit(run); });
    simulation.run_until(600);
    EXPECT_EQ(mayhem.ended, mayhem.started.size());
    EXPECT_THAT(blocked_in(simulation), testing::IsEmpty());
    EXPECT_EQ(simulation[mayhem.tokens.size], mayhem.put - mayhem.taken);
    for (const Resource& machine : mayhem.machines) {
      EXPECT_EQ(simulation[machine.busy], 0);
      EXPECT_EQ(simulation[machine.queue], 0);
      displaced += simulation[machine].report().displaced;
      gave_up += simulation[machine].report().gave_up;
    }
    interrupted += mayhem.interrupted;
  }
  EXPECT_GT(displaced, 200);
  EXPECT_GT(gave_up, 200);
  EXPECT_GT(interrupted, 200);
}

}  // namespace
}  // namespace saltus::test
