// The memory of a million waiting processes, as `bytes_each`, and the time to start each.

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <require.hpp>
#include <saltus/discrete/discrete.hpp>
#include <saltus/frontend/language/load.hpp>

#ifdef __GLIBC__
#include <malloc.h>

namespace saltus {
namespace {

constexpr int crowd = 1'000'000;

double bytes_held() { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd); }

/// The model starts one process at each whole time, and none of them ends.
void measure(benchmark::State& state, const Model& model) {
  while (state.KeepRunningBatch(crowd)) {
    Simulation simulation(model);
    const double before = bytes_held();
    simulation.run_until(crowd);
    state.counters["bytes_each"] = (bytes_held() - before) / crowd;
    const auto is_waiting = [](const Actor* actor) { return actor->id().number != 0; };
    require(std::ranges::count_if(Scheduler::of(simulation).actors(), is_waiting) == crowd,
            "all of them wait");
  }
  state.SetItemsProcessed(state.iterations());
}

struct Yard {
  Yard() { derivative(model, tank, 0.5); }

  Model model;
  Resource shut{model, "shut", 0}, open{model, "open", infinity};
  Store<double> parts{model, "parts"};
  Variable called = model.state("called"), tank = model.state("tank");
};

Process in_a_queue(Run& run, const Yard* yard) {
  const Hold place = co_await run[yard->shut].seize();
}

Process in_service(Run& run, const Yard* yard) {
  const Hold place = co_await run[yard->open].seize();
  co_await after(2 * crowd);
}

Process at_a_store(Run& run, const Yard* yard) { co_await run[yard->parts].take(); }
Process on_a_state(Run& run, const Yard* yard) { co_await until(yard->called == run.now()); }
Process on_a_curve(Run& run, const Yard* yard) { co_await until(yard->tank >= crowd + run.now()); }

using Life = Process (*)(Run&, const Yard*);

void from_cpp(benchmark::State& state, Life life) {
  Yard yard;
  every(yard.model, 1, starting(life, &yard));
  measure(state, yard.model);
}

void from_text(benchmark::State& state, const char* life) {
  const std::string text = fmt::format(R"(
    resource shut(capacity = 0)
    resource open(capacity = 1e9)
    store parts
    state called = 0, tank = 0
    tank' = 0.5
    process life(born) {{ {} }}
    every 1 {{ start life(t) }})",
                                       life);
  measure(state, load_model_text(text).model);
}

void add(const std::string& name, Life life, const char* text) {
  benchmark::RegisterBenchmark(("waiting_" + name + "/cpp").c_str(), from_cpp, life);
  benchmark::RegisterBenchmark(("waiting_" + name + "/model").c_str(), from_text, text);
}

[[maybe_unused]] const bool registered = [] {
  add("in_a_queue", in_a_queue, "use shut { }");
  add("in_service", in_service, "use open { wait 2e6 }");
  add("at_a_store", at_a_store, "take part from parts");
  add("on_a_state", on_a_state, "wait until called == born");
  add("on_a_curve", on_a_curve, "wait until tank >= 1e6 + born");
  return true;
}();

}  // namespace
}  // namespace saltus
#endif
