#include <saltus/discrete/processes/lookout.hpp>
#include <saltus/discrete/processes/vigil.hpp>

namespace saltus {

/// One lookout, the scout, predicts a rank that no sleeper comes before. Once that is met, it stays
/// with the sleepers of that rank until their turns. Those after them that are plainly met too just
/// wake, and a new scout takes the next. A close call has a lookout to itself.
class CurveVigil final : public Vigil, private Lookout::Post {
 public:
  CurveVigil(Scheduler& scheduler, const Question& question) : Vigil(scheduler, question) {}

  bool holds(Watch& watch) override {
    if (watch.lookout_ == nullptr && sleepers_.contains(watch)) return false;
    if (watch.lookout_ != nullptr && watch.lookout_->holds()) return true;
    const Verdict verdict = judge_of(watch);
    if (is_plainly_met(verdict)) return true;
    if (verdict == Verdict::unmet || watch.lookout_ == nullptr) {
      let_out(watch);
      take_in(watch, verdict);
    }
    return false;
  }

 private:
  static bool is_plainly_met(Verdict verdict) { return verdict <= Verdict::seems_met; }
  Verdict judge_of(const Watch& watch) {
    return judge(scheduler_.kernel(), pattern_, inputs_of(watch));
  }

  void take_in(Watch& watch, Verdict verdict) override {
    if (verdict != Verdict::unmet) return join(make_lookout(watch, true), watch);
    put_to_sleep(watch);
    if (scout_ == nullptr || sleepers_.first().rank < scouted_rank_) {
      drop(scout_);
      send_scout();
    }
  }

  void let_out(Watch& watch) noexcept override {
    if (Lookout* lookout = std::exchange(watch.lookout_, nullptr)) {
      lookout->line.remove(watch);
      if (lookout->line.empty()) drop(lookout);
    } else if (sleepers_.contains(watch)) {
      sleepers_.remove(watch);
      if (sleepers_.empty()) drop(scout_);
    }
  }

  void dispose() noexcept override {
    drop(spent_);
    scheduler_.pool().destroy(this);
  }

  void met(Lookout& lookout) override {
    if (&lookout != scout_) return;
    scout_ = nullptr;
    while (!sleepers_.empty() && sleepers_.first().rank == scouted_rank_) {
      Watch& watch = first_sleeper();
      sleepers_.remove(watch);
      join(lookout, watch);
    }
    if (lookout.line.empty()) {
      drop(spent_);
      spent_ = &lookout;
    }
    while (!sleepers_.empty() && is_plainly_met(judge_of(first_sleeper()))) wake(first_sleeper());
    if (!sleepers_.empty()) send_scout();
  }

  void undefined(Lookout& lookout) override {
    if (&lookout != spent_) fail(&lookout == scout_ ? first_sleeper() : *lookout.line.first());
  }

  Lookout& make_lookout(const Watch& watch, bool is_close) {
    Post& post = *this;
    return *scheduler_.pool().make<Lookout>(scheduler_, post, Question{pattern_, inputs_of(watch)},
                                            is_close);
  }

  void send_scout() {
    scouted_rank_ = sleepers_.first().rank;
    scout_ = &make_lookout(first_sleeper(), false);
  }

  static void join(Lookout& lookout, Watch& watch) {
    watch.lookout_ = &lookout;
    lookout.line.push_back(watch);
  }

  void drop(Lookout*& lookout) noexcept {
    if (lookout != nullptr) scheduler_.pool().destroy(std::exchange(lookout, nullptr));
  }

  Lookout* scout_ = nullptr;
  double scouted_rank_ = 0;
  Lookout* spent_ = nullptr;  ///< A scout whose sleepers had left. It cannot end in its own turn.
};

Vigil* make_curve_vigil(Scheduler& scheduler, const Question& question) {
  return scheduler.pool().make<CurveVigil>(scheduler, question);
}

}  // namespace saltus
