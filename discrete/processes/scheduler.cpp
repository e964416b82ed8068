#include <fmt/core.h>

#include <map>
#include <saltus/discrete/processes/actor.hpp>
#include <saltus/discrete/processes/patterns.hpp>

namespace saltus {

Scheduler::Scheduler(Kernel& kernel) : kernel_(kernel) {}

void Scheduler::attach(Run& run) {
  run.extend(std::unique_ptr<Scheduler>(new Scheduler(run.kernel())));
}

// All leave their queues first, so that what one gives back is not handed on down a long line.
Scheduler::~Scheduler() {
  for (Actor* actor : actors_) {
    if (actor != nullptr) actor->give_up();
  }
  // NOLINTNEXTLINE(modernize-loop-convert): a destructor in a frame may start another process.
  for (std::size_t index = 0; index < actors_.size(); ++index) {
    vacancies_.clear();
    if (actors_[index] != nullptr) actors_[index]->discard();
  }
}

inline void Scheduler::admit(Actor& actor) {
  if (++last_number_ == 0) ++last_number_;
  actor.id_.number = last_number_;
  if (vacancies_.empty()) [[unlikely]] {
    actor.id_.index = static_cast<std::uint32_t>(actors_.size());
    actors_.push_back(&actor);
  } else {
    actor.id_.index = vacancies_.back();
    vacancies_.pop_back();
    actors_[actor.id_.index] = &actor;
  }
  starts_in_instant_ = kernel_.now() == last_start_ ? starts_in_instant_ + 1 : 1;
  last_start_ = kernel_.now();
  if (starts_in_instant_ > most_starts_in_an_instant) [[unlikely]] {
    kernel_.fail(Failure::cascade,
                 fmt::format("'{}' is started without end: over {} processes start at t = {}. "
                             "Let time pass between the starts",
                             actor.name(), most_starts_in_an_instant, kernel_.now()));
  }
}

void Scheduler::dismiss(Actor& actor) noexcept {
  actors_[actor.id_.index] = nullptr;
  vacancies_.push_back(actor.id_.index);
}

ProcessId Scheduler::start(Actor& actor) {
  admit(actor);
  actor.set_turn(Turn::started, next_seniority_++);
  kernel_.join_instant(actor);
  return actor.id_;
}

void Scheduler::start_now(Actor& actor) {
  admit(actor);
  Actor* const starter = current_;
  actor.is_nested_ = true;
  actor.take_turn();
  current_ = starter;
}

Actor* Scheduler::find(ProcessId id) const {
  Actor* actor = id.index < actors_.size() ? actors_[id.index] : nullptr;
  return actor != nullptr && actor->id_.number == id.number ? actor : nullptr;
}

Patterns& Scheduler::patterns() {
  if (!patterns_) patterns_ = std::make_unique<Patterns>(*this);
  return *patterns_;
}

Track* Scheduler::find(Variable variable) const {
  return patterns_ ? patterns_->find(variable) : nullptr;
}

const std::string& Scheduler::name(Variable variable) const { return patterns_->name(variable); }

std::vector<Blocked> blocked_processes(const Run& run) {
  std::vector<Blocked> blocked;
  if (run.extension() == nullptr) return blocked;
  std::map<std::pair<std::string, std::string>, std::uint64_t> counts;
  for (const Actor* actor : static_cast<const Scheduler&>(*run.extension()).actors()) {
    if (actor != nullptr && !actor->is_booked() && !actor->is_running()) {
      ++counts[{actor->name(), actor->obstacle()}];
    }
  }
  for (const auto& [key, count] : counts) {
    if (!key.second.empty()) blocked.push_back({key.first, key.second, count});
  }
  return blocked;
}

std::string to_text(const Blocked& blocked) {
  if (blocked.count == 1) {
    return fmt::format("'{}' waits for {}", blocked.process, blocked.waits_for);
  }
  return fmt::format("{} of '{}' wait for {}", blocked.count, blocked.process, blocked.waits_for);
}

}  // namespace saltus
