#pragma once

#include <map>
#include <saltus/continuous/triggers/plan.hpp>
#include <saltus/core/events/pace.hpp>
#include <saltus/core/kernel/instance.hpp>

namespace saltus::triggers {

class Watcher;

/// The pending executions of all of a run's triggers. It executes one at each firing, so that every
/// condition is looked at between two.
class Queue final : public Component {
 public:
  struct Plan {
    Stream ties;
    std::uint32_t turn;
  };

  Queue(Instance& instance, const Plan& plan);

  void enlist(Watcher& watcher);

  /// The trigger has been triggered.
  void add(Kernel& kernel, const TriggerPlan& trigger);

  /// Its pending executions lapse.
  void remove(Kernel& kernel, const TriggerPlan& trigger);

  /// The present instant stands for "just after `time`". So a delay that begins now counts from
  /// `time`, and its end is "just after" too.
  void note_just_after(const Kernel& kernel, double time);

  void fire(Kernel& kernel) override;
  Description describe() const override;

 private:
  struct Execution {
    const TriggerPlan* trigger;
    std::vector<double> values;
    std::optional<double> just_after;
  };

  /// What is kept for each trigger.
  struct Record {
    Watcher* watcher = nullptr;
    Pace pace;
    std::size_t pending = 0;
    std::uint32_t crowded = 0;  ///< Executions in a row with next to no time between.
  };

  void book_next(Kernel& kernel);
  bool waits_for_rivals(Kernel& kernel);
  std::size_t choose(Kernel& kernel) const;
  void execute(Run& run, Execution& execution);
  void keep_pace(Kernel& kernel, const TriggerPlan& trigger);
  void catch_sinking(Kernel& kernel, const TriggerPlan& trigger, double gap) const;
  [[noreturn]] void fail_as_zeno(Kernel& kernel, const TriggerPlan& trigger) const;
  std::string name_of(const TriggerPlan& trigger) const;

  const Plan& plan_;
  std::vector<Record> records_;
  std::multimap<Time, Execution> later_;
  std::vector<Execution> due_;
  double due_since_ = 0;
  double late_instant_ = not_a_number;
  double late_after_ = 0;  ///< The time that `late_instant_` is just after.
};

}  // namespace saltus::triggers
