#pragma once

#include <exception>
#include <memory>
#include <saltus/core/run.hpp>
#include <saltus/discrete/processes/pool.hpp>
#include <string>
#include <vector>

namespace saltus {

class Actor;
class Patterns;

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

  /// Takes over a new process, whose first turn comes as soon as the present one ends.
  ProcessId start(Actor& actor);

  /// Takes over a new process, and gives it its first turn within this call.
  void start_now(Actor& actor);

  /// Null once it has ended.
  Actor* find(ProcessId id) const;

  /// The process whose turn it is, or null.
  Actor* current() const { return current_; }

  /// Some of them are null.
  const std::vector<Actor*>& actors() const { return actors_; }

  /// The conditions and equations that this run's processes have had compiled, and their variables.
  Patterns& patterns();

  Track* find(Variable variable) const override;
  const std::string& name(Variable variable) const override;

  /// For coroutines: the frame allocated last, and an exception on its way out of one.
  const void* latest_frame = nullptr;
  std::exception_ptr error;

 private:
  friend Actor;

  explicit Scheduler(Kernel& kernel);
  static void attach(Run& run);

  void admit(Actor& actor);
  void dismiss(Actor& actor) noexcept;

  Kernel& kernel_;
  Actor* current_ = nullptr;
  std::uint64_t next_seniority_ = 1;
  std::uint32_t last_number_ = 0;
  std::uint32_t starts_in_instant_ = 0;
  double last_start_ = not_a_number;
  std::vector<Actor*> actors_;
  std::vector<std::uint32_t> vacancies_;
  Pool pool_;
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
