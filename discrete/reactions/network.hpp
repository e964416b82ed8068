#pragma once

#include <saltus/discrete/reactions/ceiling.hpp>
#include <saltus/discrete/reactions/journal.hpp>
#include <saltus/discrete/reactions/rates.hpp>
#include <saltus/discrete/reactions/runaway.hpp>

namespace saltus::reactions {

/// One run's jumps, taken exactly. Its one booking is the next jump. From there it takes, in an
/// inner loop, all that only observers can see; the counts' tracks point straight at its slots.
class Network : public Component {
 public:
  using Plan = NetworkPlan;

  Network(Instance& instance, const Plan& plan);
  ~Network() override;

  void predict(Kernel& kernel, Change change) override;
  void fire(Kernel& kernel) override;
  void assigned(Kernel& kernel, Track& track) override;
  Description describe() const override { return {"jump", "reactions"}; }
  Description explain(Kernel& kernel) override;

  /// What a SIMD lane needs to run the inner loop in the network's place.
  struct Loan {
    std::span<double> slots;
    Pending<double>* next;
    Generator* generator;
    double horizon;
    std::size_t most;
  };

  /// While this is on, the run pauses before a long inner loop, and `loan` offers that loop.
  void set_lending(bool is_lending) { is_lending_ = is_lending; }
  std::optional<Loan> loan();
  void end_loan(std::size_t taken);

 protected:
  /// Does what was due before a change from outside. False if the change must wait for a firing.
  virtual bool catch_up(Kernel& /*kernel*/) { return true; }

  /// Books what comes next, as the rates may have changed.
  virtual void retime(Kernel& kernel);

  /// Does so too, when `jumps_to_review_` has run out.
  virtual void review(Kernel& kernel);

  /// Changes the counts, unless thinning refuses the jump, and runs its action.
  void perform(Kernel& kernel, std::size_t index);

  void add_to_count(Kernel& kernel, std::uint32_t slot, double amount);

  /// Moves the pending jump's start to a later time, up to which the total rate was as given.
  void spend_hazard(const Time& until, double total);

  void draw_next(const Time& since);
  void book_jump(Kernel& kernel);
  Time since() const { return {next_.since.rounded, next_.since.remainder}; }
  Time next_due() const;

  /// For when a rate is faulty. Fails, unless turning a ceiling over may mend it.
  void mend_rates(Kernel& kernel);

  const Plan& plan_;
  const Instance& instance_;
  Rates rates_;
  Random* random_ = nullptr;
  Pending<double> next_{};
  double total_ = 0;  ///< As it has been since `next_.since`.
  std::size_t jumps_to_review_;
  std::span<Ceiling> ceilings_;

 private:
  class Reading;
  class TreeEngine;

  void start(Kernel& kernel);
  void require_takings(Kernel& kernel, std::size_t index) const;
  void transfer(Kernel& kernel, std::size_t index, std::uint32_t left_out);
  [[noreturn]] void fail_on_rate(Kernel& kernel) const;
  bool needs_kernel(std::size_t index, const Journal* journal) const;
  bool changes_a_watched_count(std::size_t index, const Journal* journal) const;
  std::uint32_t watched_jumps(const Journal* journal) const;
  std::size_t run_ahead(Kernel& kernel);
  bool run_with_journal(Kernel& kernel, std::size_t first);
  void finish_jumps(Kernel& kernel, std::size_t unseen);

  std::span<Track*> tracks_;  ///< Of the counts.
  std::span<Reading> readings_;
  Source::Inbox inbox_{*this};
  std::vector<std::pair<const Track*, std::uint32_t>> slots_by_track_;
  Runaway runaway_;
  std::unique_ptr<Journal> journal_;
  std::size_t jumps_without_journal_ = 0;  ///< Before it is tried again.
  bool has_turned_ = false;                ///< Since the rates were last sound.
  bool is_lending_ = false;
  std::optional<double> lent_until_;
};

}  // namespace saltus::reactions
