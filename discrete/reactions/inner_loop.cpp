// How a network takes the jumps that nothing else can see.

#include <saltus/core/run.hpp>
#include <saltus/discrete/reactions/network.hpp>

namespace saltus::reactions {
namespace {

/// Moving a run into a lane and back costs about what this many jumps save there.
constexpr double jumps_worth_a_lane = 24;

/// What both engines share. The stream is a copy, which lets it stay in registers.
struct Draws {
  Random random;
  double horizon;

  void draw(Pending<double>& next) {
    next.hazard = random.exponential();
    next.pick = random.uniform();
  }
};

}  // namespace

class Network::ScanEngine : public Scan<double>, public Draws {
 public:
  ScanEngine(Network& network, double until, std::uint32_t watched)
      : Scan(network.rates_.scan()),
        Draws{*network.random_, until},
        rows_(network.plan_.rows.data()),
        width_(network.plan_.code.row_width),
        watched_(watched) {}

  bool admits(double total, double due) const {
    return due < horizon && least >= 0 && total < infinity;
  }

  // Adding a whole row needs no branch, and no store whose address waits for the choice.
  bool take(double target) {
    const std::size_t index = find(target);
    const double* row = rows_ + index * width_;
    Pair lowest{};
    for (std::size_t i = 0; i < width_; i += 2) {
      const Pair counts = pair_at(slots + i) + pair_at(row + i);
      lowest = counts < lowest ? counts : lowest;
    }
    if ((watched_ >> index & 1) != 0 || lowest[0] + lowest[1] < 0) return false;
    for (std::size_t i = 0; i < width_; i += 2) {
      const Pair counts = pair_at(slots + i) + pair_at(row + i);
      slots[i] = counts[0];
      slots[i + 1] = counts[1];
    }
    return true;
  }

 private:
  using Pair = double __attribute__((vector_size(16)));
  static Pair pair_at(const double* first) { return Pair{first[0], first[1]}; }

  const double* rows_;
  std::size_t width_;
  std::uint32_t watched_;  ///< A bit for each reaction.
};

class Network::TreeEngine : public Draws {
 public:
  TreeEngine(Network& network, double until)
      : Draws{*network.random_, until}, network_(network), rates_(network.rates_) {}

  double add_up() const { return rates_.total(); }
  bool admits(double /*total*/, double due) const { return due < horizon; }

  bool take(double target) {
    const std::size_t index = rates_.find(target);
    const std::span<const Plan::Gain> gains = network_.plan_.gains[index];
    const double* counts = rates_.slots().data();
    if (network_.is_watched(index) || !(rates_[index] > 0)) return false;
    for (const auto& [slot, amount] : gains) {
      if (counts[slot] + amount < 0) return false;
    }
    for (const auto& [slot, amount] : gains) rates_.set(slot, counts[slot] + amount);
    rates_.refresh();
    return true;
  }

 private:
  Network& network_;
  Rates& rates_;
};

bool Network::is_watched(std::size_t index) const {
  const Plan::Needs needs = plan_.needs[index];
  if (needs == Plan::Needs::kernel) return true;
  for (const Plan::Gain& gain : plan_.gains[index]) {
    if (tracks_[gain.slot]->is_watched()) return true;
  }
  if (needs == Plan::Needs::nothing) return false;
  const std::optional<Label>& label = plan_.jumps[index].declared.label;
  return label && instance_.kernel().run().is_observed(*label);
}

std::size_t Network::run_ahead(Kernel& kernel) {
  const double horizon = kernel.horizon();
  if (!(next_.due(rates_.total()).rounded < horizon) || jumps_to_review_ == 0) return 0;
  const auto run = [this](auto engine) {
    Pending<double> next = next_;
    const std::size_t taken = jump_unseen(engine, next, jumps_to_review_);
    next_ = next;
    *random_ = engine.random;
    return taken;
  };
  if (!rates_.is_scanned()) return run(TreeEngine(*this, horizon));

  std::uint32_t watched = 0;
  for (std::size_t index = 0; index < plan_.jumps.size(); ++index) {
    watched |= (is_watched(index) ? 1U : 0U) << index;
  }
  if (is_lending_ && watched == 0 && random_->sampling() == Sampling::independent &&
      (horizon - kernel.now()) * rates_.total() > jumps_worth_a_lane) {
    lent_until_ = horizon;
    kernel.run().pause();
    return 0;
  }
  const std::size_t taken = run(ScanEngine(*this, horizon, watched));
  rates_.refresh_all();
  return taken;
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
