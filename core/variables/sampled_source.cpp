#include <fmt/core.h>

#include <saltus/core/variables/sampled_source.hpp>

namespace saltus {
namespace {

constexpr int most_misfits = 1000;

}  // namespace

SampledSource::SampledSource(Instance& instance, Variable variable)
    : Component({.ticks = true}), track_(instance.claim(variable)), name_(instance.name(variable)) {
  track_.writer = this;
}

void SampledSource::publish_samples(Kernel& kernel, const std::function<double(double)>& function,
                                    const Time& limit, const Tolerance& tolerance, Change change) {
  if (kernel.is_sliced()) return kernel.hold(track_, function(0), change);
  if (proxy_.misfits() > 0) change = Change::jump;
  track_.segment = proxy_.fit(function, kernel.time(), limit, tolerance);
  if (proxy_.misfits() > most_misfits) {
    kernel.fail(Failure::invalid,
                fmt::format("the function of '{}' is too noisy to follow at t = {}. It must give "
                            "the same value for the same arguments",
                            name_, kernel.now()));
  }
  kernel.publish(track_, change);
  wake_at(kernel, track_.segment.end);
}

void SampledSource::revive(Kernel& kernel) {
  if (!kernel.make_active(*this)) return;
  for (const Track* source : sources()) {
    if (source->writer != nullptr) source->writer->revive(kernel);
  }
}

void SampledSource::wake_at(Kernel& kernel, const Time& time) {
  kernel.cancel(*this);
  serve_readers_of(track_);
  kernel.book(*this, time);
}

}  // namespace saltus
