#include <fmt/core.h>

#include <saltus/core/compiler.hpp>
#include <saltus/core/crossings/departure.hpp>
#include <saltus/core/crossings/switches.hpp>
#include <saltus/core/variables/past.hpp>
#include <saltus/core/variables/sampled_source.hpp>

namespace saltus {
namespace {

class Keeper final : public Component {
 public:
  using Plan = Variable;
  Keeper(Instance& instance, const Plan& variable) : Component({}) {
    instance.history(instance.claim(variable)).keep(infinity);
  }
  Description describe() const override { return {"history", "history"}; }
};

/// Replays a variable's history. A piece that ends in a jump or kink is copied exactly, so that the
/// break lands where it should; a run of smoothly joined pieces is refitted as fewer, or else the
/// ends of steps would echo for ever.
class Delay final : public SampledSource {
 public:
  struct Plan {
    Variable source, delayed;
    Binding binding;
    Formula lag;
  };

  Delay(Instance& instance, const Plan& plan)
      : SampledSource(instance, plan.delayed),
        lag_input_(instance, *this, plan.binding),
        source_(instance.claim(plan.source), *this),
        history_(instance.history(source_.track())),
        plan_(plan),
        instance_(instance) {
    track_.is_view = true;
  }

  // Until its first prediction it is the source's initial value, which other initial values may
  // read.
  void serve(const Kernel& kernel, Track& /*track*/) override {
    track_.constant = kernel.value(source_.track());
  }

  void predict(Kernel& kernel, Change change) override {
    const bool starting = first_wave_ == 0 || (first_wave_ == kernel.wave() &&
                                               kernel.value(source_.track()) != initial_);
    if (starting) begin(kernel);
    double lag = lag_input_.evaluate(kernel)[lag_input_.shape().tape().output(0)];
    if (lag < 0 && lag >= -resolution_at(kernel.time())) lag = 0;  // Round-off, where it vanishes.
    if (!(lag >= 0)) {
      kernel.fail(Failure::invalid,
                  fmt::format("the lag of '{}' is {} at t = {}; it must be 0 or more", name_, lag,
                              kernel.now()));
    }
    const bool same_lag = std::exchange(lag_, lag) == lag && !starting;
    if (kernel.is_sliced()) {
      kernel.hold(track_, past_value(Time{with_slack(kernel.now())} + -lag), change);
    } else if (!lag_input_.moving().empty()) {
      follow_moving_lag(kernel, change, starting);
    } else if (lag == 0) {
      wake_at(kernel, never);
    } else if (!same_lag || kernel.time() >= piece_end_) {
      replay(kernel, same_lag);
    } else if (kernel.time() + lag < piece_end_) {
      wake_at(kernel, piece_end_ = kernel.time() + lag);  // The source has a new segment.
    }
  }

  Description describe() const override { return {"delay", name_}; }

 private:
  static constexpr std::size_t most_pieces_in_a_fit = 64;
  static constexpr int most_rounds = 200;

  std::vector<const Track*> sources() const override { return {&source_.track()}; }

  void begin(Kernel& kernel) {
    track_.is_view = false;
    first_wave_ = kernel.wave();
    start_ = kernel.time();
    initial_ = kernel.value(source_.track());
    const Interval reach = plan_.lag.evaluate<Interval>([&](Variable variable) {
      const bool fixed =
          instance_.program().symbols.variables[variable.id].kind == VariableInfo::Kind::parameter;
      return fixed ? Interval(kernel.value(instance_.track(variable))) : Interval::everything();
    });
    history_.keep(reach.empty() ? infinity : reach.high + 2 * kernel.options().slice);
  }

  double past_value(const Time& time) const {
    return time < start_ ? initial_ : history_.value_at(time);
  }

  void replay(Kernel& kernel, bool same_lag) {
    const Time now = kernel.time();
    if (now < start_ + lag_) {
      kernel.hold(track_, initial_);
      return wake_at(kernel, piece_end_ = start_ + lag_);
    }
    std::size_t piece = history_.find(now + -lag_);
    while (piece + 1 < history_.size() && history_.start(piece + 1) + lag_ <= now) ++piece;
    Change change = history_.start(piece) + lag_ == now ? history_.change(piece) : Change::smooth;
    if (!same_lag) change = Change::jump;

    std::size_t next = piece + 1;
    const std::size_t last = std::min(history_.size(), piece + most_pieces_in_a_fit);
    while (next < last && history_.change(next) == Change::smooth) ++next;
    const Time limit = (next < history_.size() ? history_.start(next) : now) + lag_;
    if (next > piece + 1) {
      const auto past = [&](double age) { return near_value(now + age + -lag_, piece, next - 1); };
      publish_samples(kernel, past, limit, kernel.options().tolerance, change);
    } else {
      Segment copy = history_.segment(piece);
      std::copy_n(copy.terms, copy.count, terms_.begin());
      copy.terms = terms_.data();
      copy.origin = copy.origin + lag_;
      copy.end = next < history_.size() ? limit : std::max(copy.end + lag_, limit);
      track_.segment = copy;
      kernel.publish(track_, change);
      wake_at(kernel, copy.end);
    }
    piece_end_ = track_.segment.end;
  }

  /// Reads within the given pieces only, so that round-off cannot reach across a jump.
  double near_value(const Time& time, std::size_t first, std::size_t last) const {
    return history_.segment(std::clamp(history_.find(time), first, last)).value_at(time);
  }

  // The lag may read a state that reads this curve in turn. So a piece may run ahead of the lag's
  // segment, and is fitted again if the next segment proves it wrong.
  void follow_moving_lag(Kernel& kernel, Change change, bool starting) {
    Expansion lag(kernel, lag_input_);
    const Time now = kernel.time();
    const auto past = [&](double age) { return past_value(now + age + -lag.value(now + age)); };
    const bool under_way = !starting && !reads_ahead_ && now < piece_end_;
    if (under_way && still_fits(kernel, past, std::min(piece_end_, lag.end()) - now)) return;

    double length = lag_;
    while (length > resolution_at(now) && !(lag.bounds(now, length).low >= length)) length /= 2;
    reads_ahead_ = length <= resolution_at(now);
    if (under_way && fitted_at_ == now) length = std::min(length, 0.8 * (piece_end_ - now));
    const Time limit = reads_ahead_ ? end_of_source(kernel) : now + length;
    if (reads_ahead_ && limit <= now) return;  // The source is about to publish.
    publish_samples(kernel, past, lag.end() > now ? std::min(limit, lag.end()) : limit,
                    kernel.options().tolerance, change);
    piece_end_ = track_.segment.end;
    fitted_at_ = now;
  }

  bool still_fits(const Kernel& kernel, const std::function<double(double)>& past,
                  double length) const {
    if (length <= 8 * resolution_at(kernel.time())) return true;
    const Segment& piece = track_.segment;
    return std::ranges::none_of(std::array{0.01, 0.3, 0.7, 0.99}, [&](double share) {
      const double value = piece.value_at(kernel.time() + share * length);
      return std::abs(value - past(share * length)) >
             2 * piece.noise + kernel.options().tolerance.at(value);
    });
  }

  /// Where the lag vanishes, the source's present segment is read. If the source reads this curve
  /// in turn, each has the other predict again without end.
  Time end_of_source(Kernel& kernel) {
    rounds_ = std::exchange(wave_, kernel.wave()) == kernel.wave() ? rounds_ + 1 : 0;
    if (rounds_ > most_rounds) {
      kernel.fail(Failure::invalid,
                  fmt::format("the lag of '{}' vanishes at t = {}; one that varies must stay above "
                              "0 where a curve depends on its own past",
                              name_, kernel.now()));
    }
    return kernel.segment(source_.track()).end;
  }

  Inputs lag_input_;
  Subscription source_;
  History& history_;
  Row<double> terms_{};
  Time start_, piece_end_, fitted_at_;
  double initial_ = 0;
  double lag_ = 0;
  std::uint64_t first_wave_ = 0;
  std::uint64_t wave_ = 0;  ///< In which it last read ahead, `rounds_` times.
  int rounds_ = 0;
  bool reads_ahead_ = false;
  const Plan& plan_;
  const Instance& instance_;
};

/// One delayed variable for each source and lag.
struct Delays final : Model::Part {
  void compile(Compiler& /*compiler*/) const override {}
  ExprMap<Variable> known;
};

Variable delayed_variable(Model& model, Variable source, const Expr& lag) {
  Fingerprint key = lag.fingerprint();
  key.absorb(source.id);
  const auto [place, is_new] = model.part<Delays>().known.try_emplace(key);
  if (!is_new) return place->second;
  place->second = model.add_variable(
      {fmt::format("delay({})", model.name(source)), VariableInfo::Kind::derived, true});
  model.declare([source, lag, delayed = place->second](Compiler& compiler) {
    const Expr smooth =
        compiler.is_sliced() ? compiler.mark(lag) : compiler.switches().quantity(lag, {});
    compiler.add<Delay>({source, delayed, compiler.bind({smooth}), Formula(lag)});
  });
  return place->second;
}

}  // namespace

void keep_history(Model& model, Variable variable) {
  model.info(variable);
  model.declare([variable](Compiler& compiler) { compiler.add<Keeper>(variable); });
}

double value_at(const Run& run, Variable variable, double time) {
  const History* history = run.track(variable).history;
  const std::string& name = run.instance().name(variable);
  if (history == nullptr) {
    throw ModelError(fmt::format("'{}' has no history; ask for it with keep_history", name));
  }
  if (!(time >= history->start(0).rounded && time <= with_slack(run.now()))) {
    throw ModelError(fmt::format("'{}' is read at {}, but its history runs from {} to {}", name,
                                 time, history->start(0).rounded, run.now()));
  }
  return history->segment(history->find({with_slack(time)})).value_at({time});
}

Expr delay(Model& model, const Expr& expr, const Expr& lag) {
  if (lag.is(0)) return expr;
  const Expr past = Rewriter([&](const Expr& node) -> Expr {
    if (!node.is_variable() || model.info(node.variable()).kind == VariableInfo::Kind::parameter) {
      return node;
    }
    return delayed_variable(model, node.variable(), lag);
  })(expr);
  return select(lag == 0, expr, past);
}

}  // namespace saltus
