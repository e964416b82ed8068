#include <fmt/core.h>

#include <saltus/core/run.hpp>
#include <saltus/discrete/reactions/network.hpp>

namespace saltus::reactions {
namespace {

const char* symptom_of(Runaway::Verdict verdict) {
  if (verdict == Runaway::Verdict::outruns_the_clock)
    return "it jumps faster than the clock can tell";
  return verdict == Runaway::Verdict::blows_up
             ? "its rate heads for infinity. Limit the growth, or let the reactions leap"
             : "its rate still grows exponentially after a billion jumps. Limit the growth, or let "
               "the reactions leap";
}

bool can_change(const Instance& instance, Variable variable) {
  return instance.program().symbols.variables[variable.id].kind != VariableInfo::Kind::parameter;
}

}  // namespace

/// Passes on a variable that holds still between events.
class Network::Reading final : public Source {
 public:
  Reading(Track& track, Inbox& inbox, std::uint32_t slot)
      : Source({.stage = Stage::conditions}, inbox, slot), subscription_(track, *this) {}

  void predict(Kernel& kernel, Change /*change*/) override {
    announce(kernel, kernel.value(subscription_.track()));
  }
  Description describe() const override { return {"input", "an input of reactions"}; }

 private:
  Subscription subscription_;
};

// It predicts last, when all its sources have spoken.
Network::Network(Instance& instance, const Plan& plan)
    : Component({.turn = Turn{static_cast<std::uint32_t>(Turn::first_declared) + plan.place.turn},
                 .stage = Stage::observers}),
      plan_(plan),
      instance_(instance),
      rates_(plan.code),
      jumps_to_review_(Runaway::jumps_in_a_lap),
      ceilings_(instance.allocate<Ceiling>(plan.factors.size()), plan.factors.size()),
      tracks_(instance.allocate<Track*>(plan.counts.size()), plan.counts.size()),
      runaway_(instance.kernel().options().from) {
  for (std::size_t slot = 0; slot < tracks_.size(); ++slot) {
    tracks_[slot] = &instance.claim(plan.counts[slot]);
  }
  for (std::size_t i = 0; i < ceilings_.size(); ++i) {
    instance.kernel().adopt(*std::construct_at(&ceilings_[i], instance, plan.factors[i], inbox_));
  }
  Reading* const first = instance.allocate<Reading>(plan.inputs.size());
  Reading* last = first;
  for (const auto& [variable, slot] : plan.inputs) {
    if (!can_change(instance, variable)) continue;
    // NOLINTNEXTLINE(bugprone-pointer-arithmetic-on-polymorphic-object): the class is final.
    new (last++) Reading(instance.claim(variable), inbox_, slot);
  }
  readings_ = {first, last};
}

Network::~Network() {
  std::vector<Component*> parts;
  for (Ceiling& ceiling : ceilings_) parts.push_back(&ceiling);
  for (Reading& reading : readings_) parts.push_back(&reading);
  instance_.kernel().retire(parts);
  for (Component* part : parts) std::destroy_at(part);
}

void Network::start(Kernel& kernel) {
  const std::span<double> slots = rates_.slots();
  for (std::size_t slot = 0; slot < tracks_.size(); ++slot) {
    Track& track = *tracks_[slot];
    if (track.writer != nullptr) {
      throw ModelError(fmt::format("'{}' cannot be a side of a jump; assign it in the jump's block",
                                   instance_.name(plan_.counts[slot])));
    }
    slots[slot] = kernel.value(track);
    track.segment = {.terms = &slots[slot]};
    track.writer = this;
  }
  for (const auto& [variable, slot] : plan_.inputs) {
    slots[slot] = kernel.value(instance_.track(variable));
  }
  rates_.refresh_all();
  random_ = &kernel.run()[plan_.place.stream];
  draw_next(kernel.time());
}

void Network::predict(Kernel& kernel, Change /*change*/) {
  if (random_ == nullptr) start(kernel);
  lent_until_.reset();
  if (!catch_up(kernel)) return;
  for (Source* source : inbox_.unread) rates_.set(source->slot(), source->read());
  inbox_.unread.clear();
  rates_.refresh();
  retime(kernel);
}

void Network::assigned(Kernel& kernel, Track& track) {
  if (slots_by_track_.empty()) {
    for (const Track* known : tracks_) slots_by_track_.emplace_back(known, slots_by_track_.size());
    std::sort(slots_by_track_.begin(), slots_by_track_.end());
  }
  const std::pair<const Track*, std::uint32_t> key{&track, 0};
  const std::uint32_t slot =
      std::lower_bound(slots_by_track_.begin(), slots_by_track_.end(), key)->second;
  rates_.set(slot, track.constant);
  track.segment = {.terms = &rates_.slots()[slot]};
  kernel.touch(*this, Change::jump);
}

void Network::retime(Kernel& kernel) {
  if (rates_.total() == total_ || (std::isnan(rates_.total()) && std::isnan(total_))) return;
  spend_hazard(kernel.time(), total_);
  book_jump(kernel);
}

void Network::spend_hazard(const Time& until, double total) {
  if (until <= since()) return;
  if (total > 0) next_.hazard = std::max(next_.hazard - (until - since()) * total, 1e-300);
  next_.since = {until.rounded, until.remainder};
}

void Network::draw_next(const Time& since) {
  next_.since = {since.rounded, since.remainder};
  next_.hazard = random_->exponential();
  next_.pick = random_->uniform();
}

Time Network::next_due() const {
  const auto [rounded, remainder] = next_.due(total_);
  return std::abs(rounded) < infinity ? Time{rounded, remainder} : never;
}

// A faulty rate fails a hair later, so that another event of this instant can still mend it.
void Network::book_jump(Kernel& kernel) {
  total_ = rates_.total();
  has_turned_ &= std::isnan(total_);
  kernel.book(*this, std::isnan(total_) ? just_after(kernel.now()) : next_due());
}

void Network::fire(Kernel& kernel) {
  if (std::isnan(total_)) return mend_rates(kernel);
  const Time time = due();
  const std::size_t index = rates_.find(next_.pick * total_);
  lent_until_.reset();
  if (run_with_journal(kernel, index)) return;
  perform(kernel, index);
  draw_next(time);
  --jumps_to_review_;
  rates_.refresh();
  // An action may have paused or stopped the run.
  const bool goes_on = plan_.needs[index] != Plan::Needs::kernel && !kernel.is_sliced();
  finish_jumps(kernel, goes_on ? run_ahead(kernel) : 0);
}

void Network::finish_jumps(Kernel& kernel, std::size_t unseen) {
  if (unseen > 0) {
    jumps_to_review_ -= unseen;
    kernel.counters().instants += unseen;
    kernel.counters().firings += unseen;
    kernel.set_time(since());
  }
  if (jumps_to_review_ == 0) {
    review(kernel);
  } else {
    book_jump(kernel);
  }
}

// The kernel hears from the inner loop once a lap, and so can be interrupted.
void Network::review(Kernel& kernel) {
  const Runaway::Verdict verdict = runaway_.after_lap(since());
  if (verdict != Runaway::Verdict::none && rates_.total() > 0) {
    const Reaction& busy = plan_.jumps[rates_.find(rates_.total() / 2)].declared;
    kernel.fail(Failure::diverged,
                fmt::format("'{}' explodes at t = {:.9g}: {}", busy.name(instance_), kernel.now(),
                            symptom_of(verdict)));
  }
  jumps_to_review_ = Runaway::jumps_in_a_lap;
  book_jump(kernel);
}

void Network::perform(Kernel& kernel, std::size_t index) {
  const Plan::Jump& jump = plan_.jumps[index];
  if (!(rates_[index] > 0)) return;
  if (jump.ceiling != Plan::none && !ceilings_[jump.ceiling].keeps(kernel, *random_)) return;
  require_takings(kernel, index);
  const std::optional<Label>& label = jump.declared.label;
  if (label && (jump.label_slot == Plan::none || kernel.run().is_observed(*label))) {
    kernel.run().log(*label, [this, index](Run& run) {
      transfer(run.kernel(), index, plan_.jumps[index].label_slot);
    });
  } else {
    transfer(kernel, index, Plan::none);
  }
}

void Network::require_takings(Kernel& kernel, std::size_t index) const {
  const Plan::Jump& jump = plan_.jumps[index];
  const Run& run = kernel.run();
  const auto require_enough = [&](Variable state, double amount, double slack) {
    if (amount > 0 || run[state] + amount >= -slack) return;
    kernel.fail(Failure::invalid,
                fmt::format("'{0}' would take '{1}' from {2} to {3} at t = {4:.9g}. Its rate must "
                            "be 0 when there is too little of '{1}'",
                            jump.declared.name(instance_), instance_.name(state), run[state],
                            run[state] + amount, kernel.now()));
  };
  for (const auto& [slot, amount] : plan_.gains[index]) {
    require_enough(plan_.counts[slot], amount, 0);
  }
  for (const auto& [state, amount] : jump.to_curves) {
    require_enough(state, amount, 10 * kernel.options().tolerance.at(amount));
  }
}

void Network::transfer(Kernel& kernel, std::size_t index, std::uint32_t left_out) {
  const Plan::Jump& jump = plan_.jumps[index];
  Run& run = kernel.run();
  for (const auto& [slot, amount] : plan_.gains[index]) {
    if (slot != left_out) add_to_count(kernel, slot, amount);
  }
  for (const auto& [state, amount] : jump.to_curves) {
    run.set(state, amount > 0 ? run[state] + amount : std::max(run[state] + amount, 0.0));
  }
  if (jump.declared.action) jump.declared.action(run);
}

void Network::add_to_count(Kernel& kernel, std::uint32_t slot, double amount) {
  rates_.set(slot, rates_.slots()[slot] + amount);
  kernel.publish(*tracks_[slot], Change::jump);
}

void Network::mend_rates(Kernel& kernel) {
  std::vector<bool> is_turned(ceilings_.size());
  if (std::exchange(has_turned_, true)) fail_on_rate(kernel);
  for (std::size_t index = 0; index < plan_.jumps.size(); ++index) {
    const std::uint32_t ceiling = plan_.jumps[index].ceiling;
    if (ceiling == Plan::none || is_turned[ceiling] || !(rates_[index] < 0)) continue;
    is_turned[ceiling] = ceilings_[ceiling].turn_over(kernel);
  }
  if (std::count(is_turned.begin(), is_turned.end(), true) == 0) fail_on_rate(kernel);
  book_jump(kernel);
}

void Network::fail_on_rate(Kernel& kernel) const {
  std::size_t worst = 0;
  for (std::size_t index = 0; index < plan_.jumps.size(); ++index) {
    if (rates_[index] > rates_[worst]) worst = index;
    if (rates_[index] >= 0) continue;
    worst = index;
    break;
  }
  const Reaction& reaction = plan_.jumps[worst].declared;
  const double rate = rates_[worst];
  std::string fault = rate < 0 ? "is negative" : "is infinite";
  if (std::isnan(rate)) {
    fault = "is not a number" + instance_.why_undefined(reaction.rate);
  } else if (rate < 0) {
    if (plan_.jumps[worst].ceiling == Plan::none) fault += fmt::format(" ({:g})", rate);
    fault += ". To stop it at 0, write max(rate, 0)";
  }
  kernel.fail(Failure::invalid, fmt::format("at t = {:.9g} the rate of '{}' {}", kernel.now(),
                                            reaction.name(instance_), fault));
}

Description Network::explain(Kernel& /*kernel*/) {
  std::string detail = rates_.is_scanned() ? "exact, by a scan of the rates, as they are few"
                                           : "exact, by a sum tree and a dependency graph";
  if (!ceilings_.empty()) detail += "; rates that vary between jumps are bounded and thinned";
  const std::size_t count = plan_.jumps.size();
  return {"jumps",
          count == 1 ? plan_.jumps[0].declared.name(instance_) : fmt::format("{} reactions", count),
          detail};
}

}  // namespace saltus::reactions
