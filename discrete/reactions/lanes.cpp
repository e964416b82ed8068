// Replications side by side: each SIMD lane runs one run's inner loop, bit for bit as it would.

#include <saltus/discrete/reactions/lane_number.hpp>
//
#include <saltus/core/simulation.hpp>
#include <saltus/discrete/reactions/lanes.hpp>
#include <saltus/discrete/reactions/network.hpp>

// On narrower vectors, lanes are slower than taking the runs one by one.
#if defined(__x86_64__)
#define SALTUS_WIDE_VECTORS [[gnu::target("avx2")]]
#define SALTUS_HAS_WIDE_VECTORS __builtin_cpu_supports("avx2")
#else
#define SALTUS_WIDE_VECTORS
#define SALTUS_HAS_WIDE_VECTORS false
#endif

namespace saltus::reactions {
namespace {

/// What one reaction adds to a count.
struct Contribution {
  std::int64_t reaction;
  double amount;
};

struct alignas(Lanes) LaneEngine : Scan<Lanes> {
  const Lists<Contribution>* contributions;  ///< By count.
  std::span<Lanes> last_counts;
  Lanes horizon;
  LaneIndex blocked;  ///< The lanes that ended the loop.
  alignas(Lanes) std::array<Words, 4> streams;

  [[gnu::always_inline]] bool admits(const Lanes& total, const Lanes& due) {
    blocked.values =
        ~((due.values < horizon.values) & (least.values >= 0) & (total.values < infinity));
    return true;  // `take` tests all that can block at once.
  }

  [[gnu::always_inline]] bool take(const Lanes& target) {
    const Integers index = find(target).values;
    for (std::size_t slot = 0; slot < last_counts.size(); ++slot) {
      Doubles gain{};
      for (const auto& [reaction, amount] : (*contributions)[slot]) {
        gain = index == reaction ? amount : gain;
      }
      const Doubles count = last_counts[slot].values = slots[slot].values;
      blocked.values |= (slots[slot].values = count + gain) < 0;
    }
    if (!any_lane(blocked.values)) return true;
    std::copy(last_counts.begin(), last_counts.end(), slots);
    return false;
  }

  // As `Random::exponential` and `Random::uniform`.
  [[gnu::always_inline]] void draw(Pending<Lanes>& next) {
    Xoshiro<Words> generator{streams};
    Words bits;
    generator.step(bits);
    const double* widths = exponential_ziggurat.width.data();
    const Words layer = bits % Ziggurat::layers;
    const std::array boxes{widths + layer[0], widths + layer[1], widths + layer[2],
                           widths + layer[3]};
    Doubles across;
    to_unit_interval(bits, across);
    across *= Doubles{boxes[0][0], boxes[1][0], boxes[2][0], boxes[3][0]};
    const Integers missed = across >= Doubles{boxes[0][1], boxes[1][1], boxes[2][1], boxes[3][1]};
    next.hazard.values = across;
    if (any_lane(missed)) [[unlikely]] {
      streams = generator.state;
      for (std::size_t lane = 0; lane < lane_count; ++lane) {
        if (missed[lane] == 0) continue;
        Generator own = stream(lane);
        next.hazard.values[lane] = finish_exponential(own, bits[lane]);
        set_stream(lane, own);
      }
      generator.state = streams;
    }
    generator.step(bits);
    to_unit_interval(bits, next.pick.values);
    streams = generator.state;
  }

  Generator stream(std::size_t lane) const {
    return {{streams[0][lane], streams[1][lane], streams[2][lane], streams[3][lane]}};
  }
  void set_stream(std::size_t lane, const Generator& generator) {
    for (std::size_t word = 0; word < streams.size(); ++word) {
      streams[word][lane] = generator.state[word];
    }
  }
};

SALTUS_WIDE_VECTORS
std::size_t jump_in_lanes(LaneEngine& engine, Pending<Lanes>& next, std::size_t most) {
  // Copies stay in registers.
  LaneEngine own_engine = engine;
  Pending<Lanes> own_next = next;
  const std::size_t taken = jump_unseen(own_engine, own_next, most);
  engine = own_engine;
  next = own_next;
  return taken;
}

/// Keeps the lanes full. A run that meets anything but a plain jump leaves its lane, goes on by
/// itself up to its next long inner loop, and comes back.
class Convoy {
 public:
  Convoy(const NetworkPlan& plan, const Lists<Contribution>& contributions,
         std::span<Simulation* const> runs, double until)
      : plan_(plan),
        waiting_(runs),
        until_(until),
        slots_(plan.code.initial.size()),
        sums_(plan.jumps.size()),
        last_counts_(plan.counts.size()),
        engine_{{plan.code.counted_steps, plan.code.products, slots_.data(), sums_.data()},
                &contributions,
                last_counts_} {}

  void run() {
    while (fill_lanes() > 1) {
      std::size_t most = ~std::size_t{0};
      for (const Seat& seat : seats_) {
        if (seat.loan) most = std::min(most, seat.loan->most - seat.taken);
      }
      engine_.blocked.values = Integers{};
      const std::size_t taken = jump_in_lanes(engine_, next_, most);
      for (std::size_t lane = 0; lane < lane_count; ++lane) {
        Seat& seat = seats_[lane];
        seat.taken += taken;
        if (seat.loan && (engine_.blocked.values[lane] != 0 || seat.taken == seat.loan->most)) {
          give_back(lane);
        }
      }
    }
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      if (seats_[lane].loan) give_back(lane);
    }
  }

 private:
  struct Seat {
    Simulation* run = nullptr;
    std::optional<Network::Loan> loan;
    std::size_t taken = 0;
  };

  Network& network_of(const Simulation& run) const {
    return static_cast<Network&>(run.slot(plan_.place.slot));
  }

  /// Gives how many are in use.
  std::size_t fill_lanes() {
    std::size_t used = 0;
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      if (!seats_[lane].loan) board(lane);
      used += seats_[lane].loan ? 1 : 0;
    }
    // An empty lane shadows a full one, and so never ends the loop by itself.
    const auto full = std::find_if(seats_.begin(), seats_.end(),
                                   [](const Seat& seat) { return seat.loan.has_value(); });
    for (std::size_t lane = 0; lane < lane_count && used > 1; ++lane) {
      if (!seats_[lane].loan) shadow(lane, static_cast<std::size_t>(full - seats_.begin()));
    }
    return used;
  }

  void board(std::size_t lane) {
    Seat& seat = seats_[lane];
    while (seat.run != nullptr || !waiting_.empty()) {
      if (seat.run == nullptr) {
        seat.run = waiting_.front();
        waiting_ = waiting_.subspan(1);
      }
      seat = {seat.run, run_to_loan(*seat.run)};
      if (seat.loan) return load(lane, *seat.loan);
      seat.run = nullptr;
    }
  }

  std::optional<Network::Loan> run_to_loan(Simulation& run) const {
    Network& network = network_of(run);
    bool is_paused = false;
    network.set_lending(true);
    try {
      is_paused = run.run_until(until_) == Outcome::paused;
    } catch (...) {
      is_paused = false;  // The run keeps its failure, and throws it again at its owner's call.
    }
    network.set_lending(false);
    const std::optional<Network::Loan> loan = network.loan();
    return is_paused ? loan : std::nullopt;
  }

  std::array<Lanes*, 4> pending_lanes() {
    return {&next_.since.rounded, &next_.since.remainder, &next_.hazard, &next_.pick};
  }

  void load(std::size_t lane, const Network::Loan& loan) {
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
      slots_[slot].values[lane] = loan.slots[slot];
    }
    const Pending<double>& next = *loan.next;
    const std::array given{next.since.rounded, next.since.remainder, next.hazard, next.pick};
    for (std::size_t i = 0; i < given.size(); ++i) pending_lanes()[i]->values[lane] = given[i];
    engine_.horizon.values[lane] = loan.horizon;
    engine_.set_stream(lane, *loan.generator);
  }

  void unload(std::size_t lane, const Network::Loan& loan) {
    for (std::size_t slot = 0; slot < last_counts_.size(); ++slot) {
      loan.slots[slot] = slots_[slot].values[lane];
    }
    const auto part = [&](std::size_t i) { return pending_lanes()[i]->values[lane]; };
    *loan.next = {{part(0), part(1)}, part(2), part(3)};
    *loan.generator = engine_.stream(lane);
  }

  void shadow(std::size_t lane, std::size_t original) {
    if (const std::optional<Network::Loan>& loan = seats_[original].loan) {
      unload(original, *loan);
      load(lane, *loan);
    }
  }

  void give_back(std::size_t lane) {
    Seat& seat = seats_[lane];
    if (const auto loan = std::exchange(seat.loan, std::nullopt)) unload(lane, *loan);
    network_of(*seat.run).end_loan(seat.taken);
  }

  const NetworkPlan& plan_;
  std::span<Simulation* const> waiting_;
  double until_;
  std::array<Seat, lane_count> seats_;
  std::vector<Lanes> slots_, sums_, last_counts_;
  LaneEngine engine_;
  Pending<Lanes> next_{};
};

}  // namespace

void offer_lanes(Program& program, const NetworkPlan& plan) {
  const auto& needs = plan.needs;
  if (!SALTUS_HAS_WIDE_VECTORS || plan.jumps.size() > Rates::most_scanned ||
      std::find(needs.begin(), needs.end(), NetworkPlan::Needs::kernel) != needs.end()) {
    return;
  }
  Lists<Contribution>::Entries entries;
  for (std::uint32_t jump = 0; jump < plan.jumps.size(); ++jump) {
    for (const auto& [slot, amount] : plan.gains[jump]) entries.push_back({slot, {jump, amount}});
  }
  program.run_together = [&plan, contributions = Lists<Contribution>(plan.counts.size(), entries)](
                             std::span<Simulation* const> runs, double until) {
    Convoy(plan, contributions, runs, until).run();
  };
}

}  // namespace saltus::reactions
