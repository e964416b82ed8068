// How a network takes the jumps that nothing else reacts to.

#include <saltus/core/run.hpp>
#include <saltus/discrete/reactions/network.hpp>

namespace saltus::reactions {
namespace {

/// Moving a run into a lane and back costs about what this many jumps save there.
constexpr double jumps_worth_a_lane = 24;
/// So does opening the journal of a small network. If that did not pay, it rests many times as
/// long.
constexpr std::size_t jumps_worth_a_journal = 6, journal_rest = 16;

using Pair = double __attribute__((vector_size(16)));

Pair pair_at(const double* first) { return Pair{first[0], first[1]}; }
Pair lower_of(Pair a, Pair b) { return b < a ? b : a; }

void store(Pair pair, double* first) {
  first[0] = pair[0];
  first[1] = pair[1];
}

/// What all engines share.
struct Draws {
  Random& random;
  double horizon;

  [[gnu::always_inline]] void draw(Pending<double>& next) {
    next.hazard = random.exponential();
    next.pick = random.uniform();
  }
};

template <std::size_t reactions>
struct Scanner : Scan<double, reactions>, Draws {
  bool admits(double total, double due) const {
    return due < horizon && this->least >= 0 && total < infinity;
  }
};

/// Adding a whole row of gains needs no branch, and no store whose address waits for the choice.
struct RowEngine : Scanner<std::dynamic_extent> {
  const double* rows;
  std::size_t width;
  std::uint32_t watched;  ///< A bit for each reaction.

  [[gnu::always_inline]] bool take(double target) {
    const std::size_t index = find(target);
    const double* row = rows + index * width;
    Pair lowest{};
    for (std::size_t i = 0; i < width; i += 2) {
      lowest = lower_of(lowest, pair_at(slots + i) + pair_at(row + i));
    }
    if ((watched >> index & 1) != 0 || lowest[0] + lowest[1] < 0) return false;
    for (std::size_t i = 0; i < width; i += 2) {
      store(pair_at(slots + i) + pair_at(row + i), slots + i);
    }
    return true;
  }
};

/// Each jump waits for the one before, so the delay from rates to counts sets the speed. With very
/// few reactions it is shortest if every outcome is made ready in registers, and masks pick one.
template <std::size_t reactions, std::size_t pairs>
class MaskEngine : public Scanner<reactions> {
 public:
  explicit MaskEngine(const RowEngine& given)
      : Scanner<reactions>{{given.steps, given.products.first<reactions>(), given.slots}, given} {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < pairs; ++i) {
      counts_[i] = pair_at(given.slots + 2 * i);
#pragma GCC unroll 4
      for (std::size_t index = 0; index < reactions; ++index) {
        // A watched jump is refused as one that takes too much.
        rows_[index][i] = (given.watched >> index & 1) != 0
                              ? Pair{-infinity, -infinity}
                              : pair_at(given.rows + 2 * (index * pairs + i));
      }
    }
  }

  [[gnu::always_inline]] bool take(double target) {
    Pair lowest{};
#pragma GCC unroll 4
    for (std::size_t i = 0; i < pairs; ++i) {
      Pair outcome = counts_[i] + rows_[0][i];
#pragma GCC unroll 4
      for (std::size_t index = 1; index < reactions; ++index) {
        const double sum = this->sums[index - 1];
        outcome = Pair{sum, sum} <= Pair{target, target} ? counts_[i] + rows_[index][i] : outcome;
      }
      lowest = lower_of(lowest, counts_[i] = outcome);
    }
    if (lowest[0] + lowest[1] < 0) return false;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < pairs; ++i) store(counts_[i], this->slots + 2 * i);
    return true;
  }

 private:
  std::array<Pair, pairs> counts_;
  std::array<std::array<Pair, pairs>, reactions> rows_;
};

/// An engine that notes each jump that it takes.
template <class Engine>
struct Noting : Engine {
  Noting(const auto& given, Journal& kept) : Engine(given), journal(kept) {}

  [[gnu::always_inline]] void draw(Pending<double>& next) {
    journal.note({next.since.rounded, next.since.remainder});
    Engine::draw(next);
  }

  Journal& journal;
};

/// `journal` is one or none.
template <class Engine>
[[gnu::noinline]] std::size_t jump_with(const auto& given, Pending<double>& pending,
                                        std::size_t most, auto&... journal) {
  std::conditional_t<sizeof...(journal) == 0, Engine, Noting<Engine>> engine(given, journal...);
  Pending<double> next = pending;
  const std::size_t taken = jump_unseen(engine, next, most);
  pending = next;
  return taken;
}

template <std::size_t reactions = 4>
std::size_t jump_by_scan(const RowEngine& engine, Pending<double>& next, std::size_t most,
                         auto&... journal) {
  if constexpr (reactions == 0) {
    return jump_with<RowEngine>(engine, next, most, journal...);
  } else {
    if (engine.products.size() == reactions) {
      if (engine.width == 4)
        return jump_with<MaskEngine<reactions, 2>>(engine, next, most, journal...);
      if (engine.width == 8)
        return jump_with<MaskEngine<reactions, 4>>(engine, next, most, journal...);
    }
    return jump_by_scan<reactions - 1>(engine, next, most, journal...);
  }
}

}  // namespace

class Network::TreeEngine : public Draws {
 public:
  TreeEngine(Network& network, double until, const Journal* journal)
      : Draws{*network.random_, until},
        network_(network),
        rates_(network.rates_),
        journal_(journal) {}

  double add_up() const { return rates_.total(); }
  bool admits(double /*total*/, double due) const { return due < horizon; }

  [[gnu::always_inline]] bool take(double target) {
    const std::size_t index =
        rates_.find_in_tree(target, [this](std::size_t first) { fetch_around(first); });
    const std::span<const Plan::Gain> gains = network_.plan_.gains[index];
    const double* counts = rates_.slots().data();
    if (is_watched(index) || !(rates_[index] > 0)) return false;
    for (const auto& [slot, amount] : gains) {
      if (counts[slot] + amount < 0) return false;
    }
    for (const auto& [slot, amount] : gains) rates_.set(slot, counts[slot] + amount);
    rates_.refresh();
    return true;
  }

 private:
  // In a large network each table is a cache miss that waits for the one before. Reactions that
  // are declared together tend to share counts, so the first stands for its neighbours.
  [[gnu::always_inline]] void fetch_around(std::size_t first) const {
    const Plan& plan = network_.plan_;
    const std::size_t last = std::min(first + SumTree::fan, plan.needs.size()) - 1;
    for (const std::size_t index : {first, last}) {
      __builtin_prefetch(&plan.code.products[index]);
      const std::span<const Plan::Gain> gains = plan.gains[index];
      if (gains.empty()) continue;
      __builtin_prefetch(&rates_.slots()[gains[0].slot]);
      __builtin_prefetch(plan.code.products_reading[gains[0].slot].data());
    }
    __builtin_prefetch(plan.gains[(first + last) / 2].data());
  }

  // Tracks lie all over memory. In a long loop it pays to look at them all once, in order.
  bool is_watched(std::size_t index) {
    const std::span<Track*> tracks = network_.tracks_;
    if (++asked_ == tracks.size() / 16) {
      has_watched_count_ = std::any_of(tracks.begin(), tracks.end(),
                                       [](const Track* track) { return track->is_watched(); });
    }
    return network_.needs_kernel(index, journal_) ||
           (has_watched_count_ && network_.changes_a_watched_count(index, journal_));
  }

  Network& network_;
  Rates& rates_;
  const Journal* journal_;
  std::size_t asked_ = 0;
  bool has_watched_count_ = true;  ///< As far as is known.
};

inline bool Network::needs_kernel(std::size_t index, const Journal* journal) const {
  const Plan::Needs needs = plan_.needs[index];
  if (needs != Plan::Needs::label) return needs == Plan::Needs::kernel;
  const Plan::Jump& jump = plan_.jumps[index];
  const std::optional<Label>& label = jump.declared.label;
  return label && instance_.kernel().run().is_observed(*label) &&
         !(journal != nullptr && journal->logs(jump.label_slot));
}

inline bool Network::changes_a_watched_count(std::size_t index, const Journal* journal) const {
  const std::span<const Plan::Gain> gains = plan_.gains[index];
  return std::any_of(gains.begin(), gains.end(), [&](const Plan::Gain& gain) {
    return tracks_[gain.slot]->is_watched() && !(journal != nullptr && journal->covers(gain.slot));
  });
}

inline std::uint32_t Network::watched_jumps(const Journal* journal) const {
  std::uint32_t watched = 0;
  for (std::size_t index = 0; index < plan_.jumps.size(); ++index) {
    watched |= (needs_kernel(index, journal) || changes_a_watched_count(index, journal) ? 1U : 0U)
               << index;
  }
  return watched;
}

std::size_t Network::run_ahead(Kernel& kernel) {
  const double horizon = kernel.horizon();
  if (!(next_.due(rates_.total()).rounded < horizon) || jumps_to_review_ == 0) return 0;
  if (!rates_.is_scanned()) {
    return jump_with<TreeEngine>(TreeEngine(*this, horizon, nullptr), next_, jumps_to_review_);
  }
  const std::uint32_t watched = watched_jumps(nullptr);
  if ((watched >> rates_.find(next_.pick * rates_.total()) & 1) != 0) return 0;
  if (is_lending_ && watched == 0 && random_->sampling() == Sampling::independent &&
      (horizon - kernel.now()) * rates_.total() > jumps_worth_a_lane) {
    lent_until_ = horizon;
    kernel.run().pause();
    return 0;
  }
  const RowEngine engine{
      {rates_.scan(), {*random_, horizon}}, plan_.rows.data(), plan_.code.row_width, watched};
  const std::size_t taken = jump_by_scan(engine, next_, jumps_to_review_);
  rates_.refresh_all();
  return taken;
}

// The loop starts with the jump that is due: once that was published, its readers would be stale.
bool Network::run_with_journal(Kernel& kernel, std::size_t first) {
  if (jumps_without_journal_ > 0) {
    --jumps_without_journal_;
    return false;
  }
  if (plan_.needs[first] == Plan::Needs::kernel || kernel.is_sliced()) return false;
  if (!needs_kernel(first, nullptr) && !changes_a_watched_count(first, nullptr)) return false;
  const double horizon = kernel.horizon();
  const std::size_t worth = jumps_worth_a_journal + tracks_.size() / 16;
  if (!((horizon - kernel.now()) * total_ > static_cast<double>(worth))) return false;

  if (!journal_) journal_ = std::make_unique<Journal>(plan_, tracks_, rates_.slots());
  Journal& journal = *journal_;
  const std::size_t most = std::min(jumps_to_review_, journal.capacity());
  std::size_t taken = 0;
  if (journal.open(kernel.run())) {
    if (rates_.is_scanned()) {
      taken = jump_by_scan(RowEngine{{rates_.scan(), {*random_, horizon}},
                                     plan_.rows.data(),
                                     plan_.code.row_width,
                                     watched_jumps(&journal)},
                           next_, most, journal);
      rates_.refresh_all();
    } else {
      taken = jump_with<TreeEngine>(TreeEngine(*this, horizon, &journal), next_, most, journal);
    }
  }
  // The jump that cut the loop short may be one that needs the kernel.
  if (taken < most) jumps_without_journal_ = taken < worth ? journal_rest * worth : 1;
  if (taken == 0) return false;
  journal.close(kernel);
  --jumps_to_review_;  // The kernel has counted the first.
  finish_jumps(kernel, taken - 1);
  return true;
}

std::optional<Network::Loan> Network::loan() {
  const std::optional<double> horizon = std::exchange(lent_until_, std::nullopt);
  if (!horizon) return std::nullopt;
  return Loan{rates_.slots(), &next_, &random_->generator(), *horizon, jumps_to_review_ - 1};
}

// The loan leaves the last jump before a review to `fire`, where a failure can be thrown.
void Network::end_loan(std::size_t taken) {
  rates_.refresh_all();
  finish_jumps(instance_.kernel(), taken);
}

}  // namespace saltus::reactions
