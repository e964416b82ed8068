#include <fmt/core.h>

#include <saltus/frontend/report/recording/recording.hpp>

namespace saltus::page {
namespace {

constexpr std::size_t most_points = 200, most_labels = 100;

}  // namespace

void Recording::start(Simulation& simulation, double until,
                      std::span<const LoadedModel::Plot> plots,
                      std::span<const LoadedModel::MovingPoint> animation) {
  from = to = simulation.now();
  const auto watchers = std::make_shared<std::vector<std::unique_ptr<Watcher>>>();
  watchers_ = watchers.get();
  const auto follow = [&](std::initializer_list<Expr> curves, Trace& trace) {
    watchers->push_back(std::make_unique<Tracer>(simulation, curves, trace));
  };

  for (const LoadedModel::Plot& plot : plots) {
    Trace* trace = traces.emplace_back(plot.curves.size()).data();
    for (const LoadedModel::Curve& curve : plot.curves) {
      plot.against ? follow({plot.against->value, curve.value}, *trace++)
                   : follow({curve.value}, *trace++);
    }
    // A tally that keeps no histogram is refused now, and not after the run.
    for (const Observations& tally : plot.tallies) simulation[tally].spread().histogram();
  }
  points.resize(std::min(animation.size(), most_points));
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto& [x, y] = animation[i];
    points[i].name = fmt::format("[{}, {}]", x.name, y.name);
    follow({x.value, y.value}, points[i].thing);
  }
  if (has_bodies(simulation)) {
    watchers->push_back(std::make_unique<Camera>(simulation, until - from, film));
  }

  for (const Label& label : simulation.symbols().labels) {
    if (firings.size() < most_labels) firings.push_back({simulation.name(label.count), Sketch(0)});
  }
  // A run drops its observers before its tracks, however it ends, and the watchers go with this.
  simulation.on_log([this, watchers](const Run& run, Label label) {
    if (label.index < firings.size()) firings[label.index].thing.add({run.now()});
  });
}

void Recording::finish(const Run& run) {
  to = run.now();
  for (const auto& watcher : *watchers_) watcher->finish();
  for (const Observed* tally : run.instance().all<Observed>()) {
    if (!tally->spread().detail().histogram) continue;
    histograms.push_back({tally->name(), tally->spread().histogram()});
  }
}

}  // namespace saltus::page
