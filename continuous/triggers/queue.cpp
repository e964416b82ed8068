#include <fmt/core.h>

#include <algorithm>
#include <saltus/continuous/triggers/queue.hpp>
#include <saltus/continuous/triggers/watcher.hpp>
#include <saltus/core/run.hpp>

namespace saltus::triggers {
namespace {

constexpr std::uint32_t most_crowded = 100'000;

std::vector<double> values_of(const Run& run, const TriggerPlan& trigger) {
  std::vector<double> values;
  values.reserve(trigger.assignments.size());
  for (const auto& assignment : trigger.assignments) values.push_back(run[assignment.value]);
  return values;
}

}  // namespace

Queue::Queue(Instance& /*instance*/, const Plan& plan)
    : Component({.turn = Turn{static_cast<std::uint32_t>(Turn::first_declared) + plan.turn}}),
      plan_(plan) {}

void Queue::enlist(Watcher& watcher) {
  const std::size_t index = watcher.plan().index;
  records_.resize(std::max(records_.size(), index + 1));
  records_[index].watcher = &watcher;
}

void Queue::add(Kernel& kernel, const TriggerPlan& trigger) {
  const Run& run = kernel.run();
  const double delay = run[trigger.delay];
  if (!(delay >= 0)) {
    kernel.fail(Failure::invalid,
                fmt::format("the delay of '{}' is {} at t = {}; it must be 0 or more",
                            name_of(trigger), delay, kernel.now()));
  }
  if (delay == infinity) return;
  Execution execution{&trigger};
  if (trigger.declared.values == Trigger::Values::at_trigger) {
    execution.values = values_of(run, trigger);
  }
  Time time = kernel.time() + delay;
  if (delay > 0 && kernel.now() == late_instant_) {
    execution.just_after = late_after_ + delay;
    time = just_after(*execution.just_after);
  }
  later_.emplace(time, std::move(execution));
  ++records_[trigger.index].pending;
  book_next(kernel);
}

void Queue::remove(Kernel& kernel, const TriggerPlan& trigger) {
  if (std::exchange(records_[trigger.index].pending, 0) == 0) return;
  std::erase_if(due_, [&](const Execution& execution) { return execution.trigger == &trigger; });
  std::erase_if(later_, [&](const auto& entry) { return entry.second.trigger == &trigger; });
  book_next(kernel);
}

void Queue::note_just_after(const Kernel& kernel, double time) {
  late_instant_ = kernel.now();
  late_after_ = time;
}

void Queue::book_next(Kernel& kernel) {
  const Time next = later_.empty() ? never : later_.begin()->first;
  if (!due_.empty() || next.rounded <= kernel.now()) {
    kernel.join_instant(*this);
  } else {
    kernel.book(*this, next);
  }
}

// Times that are equal on paper, such as 0.1 + 0.2 and 0.3, count as one.
void Queue::fire(Kernel& kernel) {
  if (due_.empty()) due_since_ = kernel.now();
  while (!later_.empty() && later_.begin()->first.rounded <= with_slack(kernel.now())) {
    const Execution& next = due_.emplace_back(std::move(later_.extract(later_.begin()).mapped()));
    if (next.just_after) note_just_after(kernel, *next.just_after);
  }
  if (waits_for_rivals(kernel)) return;

  const auto place = due_.begin() + static_cast<std::ptrdiff_t>(choose(kernel));
  Execution execution = std::move(*place);
  due_.erase(place);
  const TriggerPlan& trigger = *execution.trigger;
  --records_[trigger.index].pending;
  const double gap = kernel.time() - records_[trigger.index].pace.last();
  keep_pace(kernel, trigger);
  if (trigger.label) {
    kernel.run().log(*trigger.label, [&](Run& run) { execute(run, execution); });
  } else {
    execute(kernel.run(), execution);
  }
  if (records_[trigger.index].pace.is_descending()) catch_sinking(kernel, trigger, gap);
  book_next(kernel);
}

// A crossing that round-off has put a hair later may trigger something of higher priority.
bool Queue::waits_for_rivals(Kernel& kernel) {
  const double next = kernel.next_time();
  const auto is_ranked = [](const Execution& one) {
    return one.trigger->declared.priority.has_value();
  };
  if (kernel.is_sliced() || next <= kernel.now() || next > with_slack(due_since_) ||
      std::none_of(due_.begin(), due_.end(), is_ranked)) {
    return false;
  }
  if (kernel.now() == late_instant_) late_instant_ = next;
  kernel.book(*this, {next});
  return true;
}

std::size_t Queue::choose(Kernel& kernel) const {
  std::size_t best = 0, ties = 0;
  double highest = -infinity;
  for (std::size_t i = 0; i < due_.size() && due_.size() > 1; ++i) {
    const TriggerPlan& trigger = *due_[i].trigger;
    if (!trigger.declared.priority) {
      if (ties == 0 && trigger.index < due_[best].trigger->index) best = i;
      continue;
    }
    const double priority = kernel.run()[trigger.priority];
    if (std::isnan(priority)) {
      kernel.fail(Failure::invalid, fmt::format("the priority of '{}' is not a number at t = {}",
                                                name_of(trigger), kernel.now()));
    }
    if (priority < highest) continue;
    ties = priority > highest ? 1 : ties + 1;
    highest = priority;
    if (ties == 1 || kernel.run()[plan_.ties].uniform() * static_cast<double>(ties) < 1) best = i;
  }
  return best;
}

void Queue::execute(Run& run, Execution& execution) {
  const TriggerPlan& trigger = *execution.trigger;
  std::vector<double>& values = execution.values;
  if (trigger.declared.values == Trigger::Values::at_execution) values = values_of(run, trigger);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] *= run[trigger.assignments[i].scale];

  const auto holds = [&](std::uint32_t index) {
    return run[records_[index].watcher->plan().condition] != 0;
  };
  std::vector<bool> held;
  held.reserve(trigger.disturbed.size());
  for (const std::uint32_t index : trigger.disturbed) held.push_back(holds(index));
  for (std::size_t i = 0; i < values.size(); ++i) run.set(trigger.assignments[i].state, values[i]);
  for (std::size_t i = 0; i < held.size(); ++i) {
    const std::uint32_t index = trigger.disturbed[i];
    Watcher& watcher = *records_[index].watcher;
    const bool is_own = index == trigger.index;
    // At the limit of a pile-up it changes nothing any more, and the condition stays true.
    if (is_own && records_[index].pace.has_piled_up()) continue;
    // Its own curve was on the boundary to within round-off, so what `held` says of it is chance.
    if ((is_own && watcher.is_one_comparison()) || holds(index) != held[i]) {
      watcher.look_again(run.kernel());
    }
  }
  if (trigger.declared.action) trigger.declared.action(run);
}

void Queue::keep_pace(Kernel& kernel, const TriggerPlan& trigger) {
  Record& record = records_[trigger.index];
  const double soon = just_after(just_after(record.pace.last().rounded).rounded).rounded;
  record.crowded = kernel.now() <= soon ? record.crowded + 1 : 0;
  record.pace.note(kernel.time());
  if (record.pace.repeats() >= most_crowded) {
    kernel.fail(
        Failure::cascade,
        fmt::format("'{}' is part of a cascade at t = {} that has not ended after {} rounds",
                    name_of(trigger), kernel.now(), most_crowded));
  }
  if (record.crowded > most_crowded) fail_as_zeno(kernel, trigger);
}

// Resets that shrink to nothing leave a curve to cross its boundary at speed, and the run goes on.
// Bounces that die away leave a ball at rest, and it would then sink through its floor.
void Queue::catch_sinking(Kernel& kernel, const TriggerPlan& trigger, double gap) const {
  const double scale = std::abs(kernel.now());
  if (gap > 1e-5 * scale) return;
  kernel.settle();
  const Record& record = records_[trigger.index];
  if ((record.watcher->holds_after() || gap < 1e-13 * scale) &&
      record.watcher->is_at_rest(kernel, 100 * std::max(gap, 1e-7 * scale))) {
    fail_as_zeno(kernel, trigger);
  }
}

void Queue::fail_as_zeno(Kernel& kernel, const TriggerPlan& trigger) const {
  kernel.fail(Failure::zeno,
              fmt::format("'{}' is triggered without end at t = {:.9g}. Let it stop the motion "
                          "that brings its condition back",
                          name_of(trigger), kernel.now()));
}

std::string Queue::name_of(const TriggerPlan& trigger) const {
  return records_[trigger.index].watcher->describe().name;
}

Description Queue::describe() const {
  if (due_.empty() && later_.empty()) return {"event", "triggered events"};
  return {"event", name_of(*(due_.empty() ? later_.begin()->second : due_.front()).trigger)};
}

}  // namespace saltus::triggers
