#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <saltus/continuous/ode/poles.hpp>
#include <saltus/continuous/ode/pulses.hpp>

namespace saltus {
namespace {

/// The least range that holds some slots.
struct SlotRange {
  std::size_t first = ~std::size_t{0}, last = 0;

  void add(const SlotRange& other) {
    first = std::min(first, other.first);
    last = std::max(last, other.last);
  }
  bool meets(const SlotRange& other) const { return first <= other.last && other.first <= last; }
};

/// Only a quotient in the rate of a state that its denominator reads can hold that state back.
std::vector<Expr> denominators_that_feed_back(std::span<const Expr> rates) {
  std::vector<Expr> nodes;
  ExprMap<SlotRange> reads, feeds;
  for_each_node(rates, [&](const Expr& node) {
    if (!node.moves()) return;
    nodes.push_back(node);
    SlotRange& own = reads[node.fingerprint()];
    if (node.is_variable()) own = {node.variable().id, node.variable().id};
    for (const Expr& operand : node.operands()) own.add(reads[operand.fingerprint()]);
  });
  for (std::size_t i = 0; i < rates.size(); ++i) feeds[rates[i].fingerprint()].add({i, i});

  std::vector<Expr> denominators;
  ExprMap<bool> known;
  for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
    const SlotRange fed = feeds[node->fingerprint()];
    for (const Expr& operand : node->operands()) feeds[operand.fingerprint()].add(fed);
    if (node->op() != Op::divide) continue;
    const Fingerprint below = node->operand(1).fingerprint();
    if (reads[below].meets(fed) && known.emplace(below, true).second) {
      denominators.push_back(node->operand(1));
    }
  }
  return denominators;
}

double slot_at(const Launch& launch, std::size_t slot, double age) {
  const std::span<Track* const> moving = launch.inputs.moving();
  if (slot >= moving.size()) return launch.registers[slot];
  const Segment& curve = moving[slot]->segment;
  return curve.is_constant() ? *curve.terms
                             : curve.value(launch.kernel.time() - curve.origin + age);
}

/// Wide enough that a numerator whose zero is off by round-off still cancels its denominator's.
Interval blurred(double value) { return Interval::around(value, 16 * epsilon * std::abs(value)); }

/// Whether the rate is against the motion, beyond all round-off.
bool opposes(const Interval& rate, double motion) {
  return (motion < 0 && rate.low > 0) || (motion > 0 && rate.high < 0);
}

}  // namespace

/// Closes in on the zero of one denominator, from the side on which the step starts.
class Poles::Approach {
 public:
  Approach(const Launch& launch, const Denominator& denominator, std::size_t slot_count)
      : launch_(launch),
        slots_(denominator.slots),
        tape_(denominator.tape),
        slot_count_(slot_count),
        registers_(tape_.register_count()),
        start_(point_at(0)),
        side_(side_of(start_)) {}

  std::optional<Barrier> along_step(double length) {
    constexpr int rounds = 40;
    double before = 0, after = age_beyond(length);
    if (after == infinity) return std::nullopt;
    for (int round = 0; round < rounds; ++round) {
      const double age = (before + after) / 2;
      (is_beyond(point_at(age)) ? after : before) = age;
    }
    const Point brink = brink_between(point_at(before), point_at(after));
    const std::vector<Interval> rates = rates_at(brink, before);
    for (std::size_t k = 0; k < slots_.size(); ++k) {
      if (slots_[k] >= launch_.size()) continue;
      const double slope = local_at(launch_.state(slots_[k]).segment.polynomial(), before).slope;
      if (opposes(rates[k], slope))
        return Barrier{slots_[k], std::abs(start_[k] - brink[k]), after};
    }
    return std::nullopt;
  }

  /// Moves its k-th slot alone.
  std::optional<Barrier> by_moving(std::size_t k, double change) {
    Point far = start_;
    far[k] += change;
    if (!is_beyond(far)) return std::nullopt;
    const Point brink = brink_between(start_, far);
    if (!opposes(rates_at(brink, 0)[k], change)) return std::nullopt;
    return Barrier{slots_[k], std::abs(start_[k] - brink[k])};
  }

 private:
  using Point = boost::container::small_vector<double, 8>;

  Point point_at(double age) const {
    Point point;
    for (const std::size_t slot : slots_) point.push_back(slot_at(launch_, slot, age));
    return point;
  }

  /// The denominator's sign; 0 if that is in doubt.
  int side_of(const Point& point) {
    std::ranges::transform(point, registers_.begin(), blurred);
    tape_.run(registers_.data());
    const Interval& value = registers_[tape_.output(0)];
    return int{value.low > 0} - int{value.high < 0};
  }

  bool is_beyond(const Point& point) { return side_ != 0 && side_of(point) != side_; }

  /// Infinite if there is none. A step may cross and come back, so the states' turns are tried too.
  double age_beyond(double length) {
    double age = is_beyond(point_at(length)) ? length : infinity;
    for (const std::size_t slot : slots_) {
      if (slot >= launch_.size()) continue;
      for (const double turn : turning_points(launch_.state(slot).segment.polynomial(), length)) {
        if (turn < age && is_beyond(point_at(turn))) age = turn;
      }
    }
    return age;
  }

  /// The last point before the zero. Near 0, states resolve far more than a step's time does.
  Point brink_between(Point near, Point far) {
    constexpr int most_rounds = 1100;
    Point middle = far;
    for (int round = 0; round < most_rounds; ++round) {
      for (std::size_t k = 0; k < far.size(); ++k) middle[k] = (near[k] + far[k]) / 2;
      if (middle == near || middle == far) break;
      (is_beyond(middle) ? far : near) = middle;
    }
    return near;
  }

  /// For each of its slots; 0 for one that is no state.
  std::vector<Interval> rates_at(const Point& point, double age) const {
    const Tape& tape = launch_.variant.tape;
    std::vector<Interval> all(tape.register_count()), rates;
    for (std::size_t i = 0; i < slot_count_; ++i) all[i] = slot_at(launch_, i, age);
    for (std::size_t k = 0; k < slots_.size(); ++k) all[slots_[k]] = blurred(point[k]);
    tape.run(all.data());
    for (const std::size_t i : slots_)
      rates.push_back(i < launch_.size() ? all[tape.output(i)] : 0);
    return rates;
  }

  const Launch& launch_;
  std::span<const std::size_t> slots_;
  const Tape& tape_;
  std::size_t slot_count_;
  boost::container::small_vector<Interval, 16> registers_;
  Point start_;
  int side_;
};

Poles::Poles(const Binding& binding)
    : slot_count_(binding.variables.size() + binding.constants.size()) {
  const std::span<const Expr> rates = binding.shape->outputs().first(binding.shape->state_count());
  for (const Expr& value : denominators_that_feed_back(rates)) {
    const std::vector<Expr> leaves = leaves_of({&value, 1});
    Denominator& denominator = denominators_.emplace_back(Denominator{{}, {leaves, {&value, 1}}});
    for (const Expr& leaf : leaves) denominator.slots.push_back(leaf.variable().id);
    register_count_ = std::max(register_count_, denominator.tape.register_count());
  }
}

std::optional<Barrier> Poles::crossed(const Launch& launch, double length) const {
  if (length == 0) return std::nullopt;
  const std::span<Track* const> moving = launch.inputs.moving();
  auto* bounds = launch.kernel.workspace().take<Interval>(register_count_);
  std::optional<Barrier> first;
  for (const Denominator& denominator : denominators_) {
    std::ranges::transform(denominator.slots, bounds, [&](std::size_t slot) {
      return slot < moving.size() ? bounds_of(moving[slot]->segment, launch.kernel.time(), length)
                                  : launch.registers[slot];
    });
    denominator.tape.run(bounds);
    if (!bounds[denominator.tape.output(0)].contains(0)) continue;
    if (const auto found = Approach(launch, denominator, slot_count_).along_step(length)) {
      first = found;
      length = found->age;
    }
  }
  return first;
}

std::vector<Barrier> Poles::within(const Launch& launch, double reach) const {
  std::vector<Barrier> barriers;
  for (const Denominator& denominator : denominators_) {
    Approach approach(launch, denominator, slot_count_);
    for (std::size_t k = 0; k < denominator.slots.size(); ++k) {
      const std::size_t slot = denominator.slots[k];
      if (slot >= launch.size() || std::abs(launch.state(slot).constant) > reach) continue;
      for (const double change : {-reach, reach}) {
        if (const auto found = approach.by_moving(k, change)) barriers.push_back(*found);
      }
    }
  }
  return barriers;
}

}  // namespace saltus
