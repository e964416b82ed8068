#pragma once

#include <benchmark/benchmark.h>

#include <cmath>
#include <require.hpp>

/// What the benchmarks of a single-server queue share. The service rate is 1.
namespace saltus::mm1 {

inline constexpr double arrival_rate = 0.9;

/// The customers who have left, and their time in the system.
struct Stays {
  void add(double stay) {
    ++count;
    total += stay;
  }

  std::int64_t count = 0;
  double total = 0;
};

/// Times `run_until(end)`, which gives all the stays so far, once the queues have filled.
template <class RunUntil>
void measure(benchmark::State& state, std::size_t stations, const RunUntil& run_until) {
  constexpr std::int64_t batch = 1'000'000;
  const double span = batch / arrival_rate / static_cast<double>(stations);
  double end = span;
  const Stays first = run_until(end);
  Stays last = first;
  while (state.KeepRunningBatch(batch)) last = run_until(end += span);
  const auto served = static_cast<double>(last.count - first.count);
  state.SetItemsProcessed(last.count - first.count);
  // The mean of a million stays has a standard error of 0.2.
  require(std::abs((last.total - first.total) / served - 1 / (1 - arrival_rate)) < 0.8,
          "a customer stays 1 / (service rate - arrival rate) on average");
  require(std::abs(served / static_cast<double>(state.iterations()) - 1) < 0.01,
          "customers leave at the rate at which they arrive");
}

}  // namespace saltus::mm1
