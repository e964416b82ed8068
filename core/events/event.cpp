#include <fmt/core.h>

#include <algorithm>
#include <saltus/core/events/event.hpp>
#include <saltus/core/run.hpp>

namespace saltus {
namespace {

std::string list_of(const std::vector<Event*>& events) {
  constexpr std::size_t most_named = 6;
  std::vector<std::string> names;
  for (const Event* event : events) {
    std::string name = event->describe().name;
    if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
    if (names.size() == most_named) break;
  }
  std::string list;
  for (std::size_t i = 0; i < names.size(); ++i) {
    list += fmt::format("{}'{}'", i == 0 ? "" : (i + 1 == names.size() ? " and " : ", "), names[i]);
  }
  return list;
}

}  // namespace

Event::Event(Instance& instance, const EventSpec& spec, const Binding& condition)
    : Component({.turn = Turn{static_cast<std::uint32_t>(Turn::first_declared) + spec.turn},
                 .stage = Stage::conditions,
                 .ticks = static_cast<bool>(spec.settle)}),
      condition_(instance, *this, condition),
      spec_(spec),
      instance_(instance) {}

[[gnu::noinline]] void Event::fail_as_cascade(Kernel& kernel) const {
  const auto repeating = [&](const Event& event) {
    return event.pace_.last().rounded == pace_.last().rounded &&
           event.pace_.repeats() > most_repeats / 100;
  };
  kernel.fail(Failure::cascade,
              fmt::format("the cascade of {} at t = {} has not ended after {} rounds. Let one of "
                          "them take time, or leave a condition false",
                          list_of(events_where(repeating)), kernel.now(), most_repeats));
}

void Event::perform(Kernel& kernel, const Time& time) {
  pace_.note(time);
  if (pace_.repeats() >= most_repeats) fail_as_cascade(kernel);
  if (spec_.label) {
    kernel.run().log(*spec_.label, spec_.action);
  } else if (spec_.action) {
    spec_.action(kernel.run());
  }
  if (pace_.has_piled_up() && !kernel.is_stopped()) [[unlikely]] {
    kernel.settle();
    end_pile_up(kernel);
  }
}

void Event::end_pile_up(Kernel& kernel) {
  const auto in_pile = [&](const Event& event) {
    return &event == this || (event.pace_.is_descending() &&
                              kernel.time() - event.pace_.last() <= 1e-9 * std::abs(kernel.now()));
  };
  const std::vector<Event*> pile = spec_.settle ? std::vector{this} : events_where(in_pile);
  const auto cure = std::find_if(pile.begin(), pile.end(),
                                 [](const Event* event) { return event->spec_.settle != nullptr; });
  if (cure == pile.end() || (*cure)->settled_at_ == kernel.now()) {
    const bool several = list_of(pile) != list_of({this});
    kernel.fail(
        Failure::zeno,
        fmt::format("{} {} ever faster and {} up at t = {:.9g}. {}", list_of(pile),
                    several ? "fire" : "fires", several ? "pile" : "piles", kernel.now(),
                    cure == pile.end() ? "Say what follows with: settle { ... }"
                                       : "Its settle block must end that, as by a change of mode"));
  }
  for (Event* event : pile) event->pace_ = {};
  (*cure)->settled_at_ = kernel.now();
  (*cure)->spec_.settle(kernel.run());
}

std::string Event::name_or(const std::string& text) const {
  if (spec_.label) return instance_.name(spec_.label->count);
  return spec_.description.empty() ? text : spec_.description;
}

std::vector<Event*> Event::events_where(const std::function<bool(const Event&)>& test) const {
  std::vector<Event*> found;
  for (Component* component : instance_.components()) {
    auto* event = dynamic_cast<Event*>(component);
    if (event != nullptr && test(*event)) found.push_back(event);
  }
  std::sort(found.begin(), found.end(),
            [](const Event* a, const Event* b) { return a->spec_.turn < b->spec_.turn; });
  return found;
}

}  // namespace saltus
