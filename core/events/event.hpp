#pragma once

#include <optional>
#include <saltus/core/events/condition.hpp>
#include <saltus/core/events/pace.hpp>
#include <saltus/core/model.hpp>

namespace saltus {

/// What a model says of one of its events.
struct EventSpec {
  Expr active;
  Action action;
  Action settle;
  std::optional<Label> label;
  std::string description;  ///< Stands for it in messages if it has no label.
  std::uint32_t turn = 0;
};

/// The result of declaring an event, through which more can be said of it.
template <class Self, class Spec>
class EventDeclaration {
 public:
  EventDeclaration(Model& model, std::shared_ptr<Spec> spec)
      : model_(&model), spec_(std::move(spec)) {}

  /// Puts the event in the log. Several may share a name.
  Self named(std::string_view name) {
    edit().label = model_->label(name);
    return static_cast<Self&>(*this);
  }

  /// What messages call an event that has no label, in place of its condition or time.
  Self described(std::string description) {
    edit().description = std::move(description);
    return static_cast<Self&>(*this);
  }

 protected:
  Spec& edit() {
    model_->changed();
    return *spec_;
  }

 private:
  Model* model_;
  std::shared_ptr<Spec> spec_;
};

/// A declared event in a run. It runs the action, and notices cascades and pile-ups.
class Event : public Component {
 public:
  /// The most that one event may fire in one instant.
  static constexpr std::uint32_t most_repeats = 100'000;

 protected:
  Event(Instance& instance, const EventSpec& spec, const Binding& condition);

  /// `time` is when it was truly due, which under time slicing is before the tick.
  void perform(Kernel& kernel, const Time& time);

  /// Runs the `settle` action of an event in the pile, or fails.
  void end_pile_up(Kernel& kernel);

  /// Its label, or else the given text.
  std::string name_or(const std::string& text) const;

  Condition condition_;
  Pace pace_;
  const EventSpec& spec_;
  const Instance& instance_;
  double settled_at_ = not_a_number;

 private:
  [[noreturn]] void fail_as_cascade(Kernel& kernel) const;
  std::vector<Event*> events_where(const std::function<bool(const Event&)>& test) const;
};

}  // namespace saltus
