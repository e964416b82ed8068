#include <benchmark/benchmark.h>

#include <mm1.hpp>
#include <queue>
#include <random>
#include <saltus/discrete/discrete.hpp>

namespace saltus {
namespace {

using mm1::arrival_rate;
using mm1::Stays;

/// Callbacks in a binary heap.
class Baseline {
 public:
  explicit Baseline(std::size_t stations) : lines_(stations) {
    for (std::queue<double>& line : lines_) book_arrival(line);
  }

  Stays run_until(double end) {
    while (events_.top().time <= end) {
      const Event event = std::move(const_cast<Event&>(events_.top()));
      events_.pop();
      now_ = event.time;
      event.action();
    }
    return stays_;
  }

 private:
  struct Event {
    double time;
    std::uint64_t sequence;
    std::function<void()> action;

    bool operator<(const Event& other) const {
      return time != other.time ? time > other.time : sequence > other.sequence;
    }
  };

  void book_arrival(std::queue<double>& line) {
    events_.push({now_ + gap_(generator_), sequence_++, [this, &line] {
                    line.push(now_);
                    if (line.size() == 1) book_departure(line);
                    book_arrival(line);
                  }});
  }

  void book_departure(std::queue<double>& line) {
    events_.push({now_ + service_(generator_), sequence_++, [this, &line] {
                    stays_.add(now_ - line.front());
                    line.pop();
                    if (!line.empty()) book_departure(line);
                  }});
  }

  std::priority_queue<Event> events_;
  std::vector<std::queue<double>> lines_;
  std::mt19937_64 generator_{1};
  std::exponential_distribution<double> gap_{arrival_rate}, service_{1};
  double now_ = 0;
  std::uint64_t sequence_ = 0;
  Stays stays_;
};

void baseline(benchmark::State& state, std::size_t stations) {
  Baseline queue(stations);
  mm1::measure(state, stations, [&](double end) { return queue.run_until(end); });
}

Process arrivals(Run& run, Store<double> line, Stream stream) {
  Random& random = run[stream];
  Shelf<double>& stamps = run[line];
  for (;;) {
    co_await after(random.exponential(ByMean{1 / arrival_rate}));
    co_await stamps.put(run.now());
  }
}

Process server(Run& run, Store<double> line, Stream stream, Stays* stays) {
  Random& random = run[stream];
  Shelf<double>& stamps = run[line];
  for (;;) {
    const double arrived = co_await stamps.take();
    co_await after(random.exponential());
    stays->add(run.now() - arrived);
  }
}

void measure_model(benchmark::State& state, std::size_t stations, const Model& model,
                   const Stays& stays) {
  Simulation simulation(model);
  mm1::measure(state, stations, [&](double end) {
    simulation.run_until(end);
    return stays;
  });
}

void with_stores(benchmark::State& state, std::size_t stations) {
  Model model;
  Stays stays;
  for (std::size_t station = 0; station < stations; ++station) {
    const Store<double> line(model, "line " + std::to_string(station));
    start(model, arrivals, line, model.stream("gaps"));
    start(model, server, line, model.stream("service"), &stays);
  }
  measure_model(state, stations, model, stays);
}

struct Bank {
  Model model;
  Resource desk{model, "desk"};
  Stream gaps = model.stream("gaps"), service = model.stream("service");
  Stays stays;
};

/// The parts of a bank in one run, looked up once.
struct Counter {
  Station& desk;
  Random& service;
  Stays& stays;
};

Process customer(Run& run, const Counter* counter) {
  const double arrived = run.now();
  const Hold place = co_await counter->desk.seize();
  co_await after(counter->service.exponential());
  counter->stays.add(run.now() - arrived);
}

Process door(Run& run, Bank* bank) {
  const Counter counter{run[bank->desk], run[bank->service], bank->stays};
  Random& gaps = run[bank->gaps];
  for (;;) {
    co_await after(gaps.exponential(ByMean{1 / arrival_rate}));
    start(run, customer, &counter);
  }
}

void with_entities(benchmark::State& state) {
  Bank bank;
  start(bank.model, door, &bank);
  measure_model(state, 1, bank.model, bank.stays);
}

[[maybe_unused]] const bool registered = [] {
  using benchmark::RegisterBenchmark;
  RegisterBenchmark("mm1/baseline", baseline, 1);
  RegisterBenchmark("mm1/cpp", with_stores, 1);
  RegisterBenchmark("mm1_entities/baseline", baseline, 1);
  RegisterBenchmark("mm1_entities/cpp", with_entities);
  RegisterBenchmark("mm1_1000_stations/baseline", baseline, 1000);
  RegisterBenchmark("mm1_1000_stations/cpp", with_stores, 1000);
  return true;
}();

}  // namespace
}  // namespace saltus
