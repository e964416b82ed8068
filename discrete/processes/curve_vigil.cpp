#include <saltus/discrete/processes/lookout.hpp>
#include <saltus/discrete/processes/vigil.hpp>

namespace saltus {

/// One lookout, the scout, predicts a rank that no sleeper comes before. Once that is met, it stays
/// with the sleepers of that rank until their turns. Those after them that are plainly met too just
/// wake, and a new scout takes the next. A close call has a lookout to itself, until that has
/// found it unmet.
class CurveVigil final : public Vigil, public Component, private Lookout::Post {
 public:
  CurveVigil(Scheduler& scheduler, const Question& question)
      : Vigil(scheduler, question), Component({.stage = Stage::observers, .passive = true}) {}

  // The lookouts have had their say by now.
  void predict(Kernel& /*kernel*/, Change /*change*/) override {
    drop(spent_);
    newcomer_ = nullptr;
    Watch* const watch = std::exchange(close_call_, nullptr);
    if (watch == nullptr || is_alone() || !watch->lookout_->is_unmet()) return;
    let_out(*watch);
    place(*watch, Verdict::unmet);
  }

  Description describe() const override { return {"wait", shared_text()}; }

  bool holds(Watch& watch) override {
    if (watch.lookout_ == nullptr && sleepers_.contains(watch)) return false;
    if (watch.lookout_ != nullptr && watch.lookout_->holds()) return true;
    const Verdict verdict = judge_of(watch);
    if (is_plainly_met(verdict)) return true;
    if (verdict == Verdict::unmet || watch.lookout_ == nullptr) {
      let_out(watch);
      place(watch, verdict);
    }
    return false;
  }

 private:
  using Start = Lookout::Start;

  static bool is_plainly_met(Verdict verdict) { return verdict <= Verdict::seems_met; }
  bool is_new(const Watch& watch) const { return &watch.actor() == newcomer_; }
  Verdict judge_of(const Watch& watch) {
    return judge(scheduler_.kernel(), pattern_, inputs_of(watch));
  }

  void predict_soon() { scheduler_.kernel().touch(*this, Change::smooth); }

  // Curves may not yet follow what the turn has changed, so even an unmet one may hold at once.
  void take_in(Watch& watch, Verdict verdict) override {
    newcomer_ = &watch.actor();
    predict_soon();
    place(watch, verdict);
  }

  void place(Watch& watch, Verdict verdict) {
    if (verdict != Verdict::unmet) {
      join(make_lookout(watch, Start::close), watch);
      close_call_ = &watch;
      return predict_soon();
    }
    put_to_sleep(watch);
    if (scout_ == nullptr || sleepers_.first().rank < scouted_rank_) {
      drop(scout_);
      send_scout(Start::plain);
    }
  }

  void let_out(Watch& watch) noexcept override {
    if (&watch == close_call_) close_call_ = nullptr;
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
    Component* const self = this;
    scheduler_.kernel().retire({&self, 1});
    scheduler_.pool().destroy(this);
  }

  void met(Lookout& lookout, Start next) override {
    if (&lookout != scout_) return;
    scout_ = nullptr;
    while (!sleepers_.empty() && sleepers_.first().rank == scouted_rank_) {
      Watch& watch = first_sleeper();
      sleepers_.remove(watch);
      join(lookout, watch);
      if (is_new(watch)) watch.actor().nudge(true);
    }
    if (lookout.line.empty()) {
      drop(spent_);
      spent_ = &lookout;
      predict_soon();
    }
    while (!sleepers_.empty() && is_plainly_met(judge_of(first_sleeper()))) {
      wake(first_sleeper(), is_new(first_sleeper()));
    }
    if (!sleepers_.empty()) send_scout(next);
  }

  void undefined(Lookout& lookout) override {
    if (&lookout != spent_) fail(&lookout == scout_ ? first_sleeper() : *lookout.line.first());
  }

  Lookout& make_lookout(const Watch& watch, Start start) {
    Post& post = *this;
    return *scheduler_.pool().make<Lookout>(scheduler_, post, Question{pattern_, inputs_of(watch)},
                                            start);
  }

  void send_scout(Start start) {
    scouted_rank_ = sleepers_.first().rank;
    scout_ = &make_lookout(first_sleeper(), start);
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
  const Actor* newcomer_ = nullptr;  ///< It has begun to wait since the last predictions.
  Watch* close_call_ = nullptr;      ///< Its lookout is as new.
};

Vigil* make_curve_vigil(Scheduler& scheduler, const Question& question) {
  return scheduler.pool().make<CurveVigil>(scheduler, question);
}

}  // namespace saltus
