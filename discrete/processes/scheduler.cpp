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
  current_ = nullptr;
  resting_ = {};
  for (Actor* actor : actors_) {
    if (actor != nullptr) actor->give_up();
  }
  // NOLINTNEXTLINE(modernize-loop-convert): a destructor in a frame may start another process.
  for (std::size_t index = 0; index < actors_.size(); ++index) {
    vacancies_.clear();
    while (actors_[index] != nullptr) actors_[index]->discard();
  }
}

Actor& Scheduler::admit(Actor& actor) {
  constexpr std::size_t most_that_stay_cached = 500;
  if (vacancies_.empty()) [[unlikely]] {
    if (actors_.size() == most_that_stay_cached) kernel_.fetch_ahead();
    vacancies_.push_back(static_cast<std::uint32_t>(actors_.size()));
    actors_.emplace_back();
  }
  actor.id_.index = vacancies_.back();
  vacancies_.pop_back();
  actors_[actor.id_.index] = &actor;
  return actor;
}

void Scheduler::audit(Actor& newcomer) {
  if (last_number_ == 0) newcomer.id_.number = ++last_number_;
  const bool is_same_instant = std::exchange(last_audit_, kernel_.now()) == kernel_.now();
  starts_in_instant_ = is_same_instant ? starts_in_instant_ + starts_between_audits : 0;
  if (starts_in_instant_ <= most_starts_in_an_instant) return;
  kernel_.fail(Failure::cascade,
               fmt::format("'{}' is started without end: over {} processes start at t = {}. "
                           "Let time pass between the starts",
                           newcomer.name(), most_starts_in_an_instant, kernel_.now()));
}

void Scheduler::refuse_steps(const char* verb) const {
  kernel_.fail(
      Failure::cascade,
      fmt::format("{} {} without end at t = {}. Let time pass in each round of its loop",
                  current() != nullptr ? fmt::format("'{}'", current()->name()) : "a block", verb,
                  kernel_.now()));
}

void Scheduler::start_now(Actor& actor) {
  number(actor);
  Actor* const starter = current_;
  actor.marks_ |= Actor::nested;
  const ProcessId id = actor.id_;
  actor.fire(kernel_);
  if (find(id) != nullptr) actor.marks_ &= ~Actor::nested;
  current_ = starter;
}

Actor* Scheduler::find(ProcessId id) const {
  Actor* actor = id.index < actors_.size() ? actors_[id.index] : nullptr;
  return actor != nullptr && id.number != 0 && actor->id_.number == id.number ? actor : nullptr;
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
