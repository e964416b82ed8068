#pragma once

#include <exception>
#include <memory>
#include <saltus/core/run.hpp>
#include <saltus/discrete/processes/pool.hpp>
#include <saltus/discrete/processes/wait.hpp>
#include <string>
#include <unordered_map>
#include <vector>

namespace saltus {

class Actor;
class Patterns;
class Vigil;

/// Names one process of a run. It is harmless to keep after that has ended.
struct ProcessId {
  std::uint32_t index = 0;
  std::uint32_t number = 0;  ///< 0 names nothing.
};

/// The processes of one run. It is made when first needed, and ends them all with the run.
class Scheduler final : public Run::Extension {
 public:
  /// The most processes that may start in one instant.
  static constexpr std::uint32_t most_starts_in_an_instant = 2'000'000;

  /// The most steps that `count_step` allows in one instant.
  static constexpr std::uint32_t most_steps_in_an_instant = 8'000'000;

  static Scheduler& of(Run& run) {
    if (run.extension() == nullptr) [[unlikely]] {
      attach(run);
    }
    return static_cast<Scheduler&>(*run.extension());
  }

  ~Scheduler() override;

  Run& run() const { return kernel_.run(); }
  Kernel& kernel() const { return kernel_; }
  Pool& pool() { return pool_; }

  /// Takes over a new actor.
  Actor& admit(Actor& actor);

  /// Actors that are alike enough to stand in for each other rest in one room. Coroutines have 0.
  static constexpr std::size_t rest_rooms = 16;

  /// One that was admitted and has come to `rest` there, or null.
  inline Actor* take_resting(std::size_t room);

  /// Starts the process of an admitted actor. Its first turn comes as soon as the present one ends.
  inline ProcessId start(Actor& actor);

  /// As `start`, but its first turn comes within this call.
  void start_now(Actor& actor);

  /// Counts a step that is slow or takes memory, and so ends a loop of them in which no time
  /// passes. `verb` says what the process does, as in "puts items".
  void count_step(const char* verb, std::uint32_t weight = 1) {
    steps_in_instant_ = kernel_.now() == last_step_ ? steps_in_instant_ + weight : weight;
    last_step_ = kernel_.now();
    if (steps_in_instant_ > most_steps_in_an_instant) [[unlikely]] {
      refuse_steps(verb);
    }
  }

  /// Null once it has ended.
  Actor* find(ProcessId id) const;

  /// The process whose turn it is, or null.
  inline Actor* current() const;

  /// Some of them are null, or at rest.
  const std::vector<Actor*>& actors() const { return actors_; }

  /// The conditions and equations that this run's processes have had compiled, and their variables.
  Patterns& patterns();

  /// The conditions that are being waited for, by their hashes.
  std::pmr::unordered_multimap<std::size_t, Vigil*>& vigils() { return vigils_; }

  Track* find(Variable variable) const override;
  const std::string& name(Variable variable) const override;

  // For coroutines.
  const void* latest_frame = nullptr;
  std::exception_ptr error;   ///< On its way out of one.
  bool has_switched = false;  ///< One has suspended to call another, or to return to it.

 private:
  friend Actor;

  /// What few processes have.
  struct Others {
    Line<> followers;
    std::vector<std::string> causes;
  };

  static constexpr std::uint32_t starts_between_audits = 256;

  explicit Scheduler(Kernel& kernel);
  static void attach(Run& run);

  inline void number(Actor& actor);
  void dismiss(ProcessId id) noexcept {
    actors_[id.index] = nullptr;
    vacancies_.push_back(id.index);
  }
  [[noreturn]] void refuse_steps(const char* verb) const;
  void audit(Actor& newcomer);

  Kernel& kernel_;
  Actor* current_ = nullptr;  ///< It stays after a turn, unless its process has ended.
  std::uint64_t next_seniority_ = 1;
  std::uint32_t last_number_ = 0;
  std::uint32_t starts_in_instant_ = 0;
  double last_audit_ = not_a_number;
  double last_step_ = not_a_number;
  std::uint32_t steps_in_instant_ = 0;
  std::array<Actor*, rest_rooms> resting_{};
  std::vector<Actor*> actors_;
  std::vector<std::uint32_t> vacancies_;
  Pool pool_;
  std::pmr::unordered_map<const Actor*, Others> others_{&pool_};
  std::pmr::unordered_multimap<std::size_t, Vigil*> vigils_{&pool_};
  std::unique_ptr<Patterns> patterns_;
};

/// Processes of one name that wait for the same thing, with no timeout.
struct Blocked {
  std::string process;
  std::string waits_for;
  std::uint64_t count = 0;
};

/// Who waits for what. If the run has nothing left to do, they are deadlocked or starved.
std::vector<Blocked> blocked_processes(const Run& run);

/// As in "2 of 'customer' wait for 'desk', held by 'clerk'".
std::string to_text(const Blocked& blocked);

}  // namespace saltus
