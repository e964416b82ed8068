#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <saltus/core/compiler.hpp>
#include <saltus/core/variables/explicit_curves.hpp>
#include <saltus/core/variables/sampled_source.hpp>

namespace saltus {
namespace {

class Follower final : public SampledSource {
 public:
  using Plan = Variable;

  Follower(Instance& instance, const Plan& variable) : SampledSource(instance, variable) {}

  static Follower& of(Run& run, Variable variable) {
    auto* follower = dynamic_cast<Follower*>(run.track(variable).writer);
    if (follower == nullptr) {
      throw ModelError(
          fmt::format("'{}' cannot be given a curve; declare it with curve(model, ...)",
                      run.instance().name(variable)));
    }
    return *follower;
  }

  /// `write` puts the terms into the storage that it is given, and returns their segment.
  template <class Write>
  void follow(Kernel& kernel, const Write& write) {
    Row<double> terms;
    Segment segment = write(terms.data());
    const Polynomial given = segment.polynomial();
    if (!std::all_of(given.begin(), given.end(), [](double term) { return std::isfinite(term); })) {
      throw ModelError(fmt::format("the curve given to '{}' has a term that is not finite", name_));
    }
    assigned(kernel, track_);
    std::copy(given.begin(), given.end(), terms_.begin());
    segment.terms = terms_.data();
    segment.origin = kernel.time();
    kernel.run().set(track_, given.front());
    track_.segment = segment;
    kernel.publish(track_, Change::jump);
  }

  void follow_function(Kernel& kernel, std::function<double(double)> function) {
    function_ = std::move(function);
    origin_ = kernel.time();
    predict(kernel, Change::jump);
  }

  void predict(Kernel& kernel, Change change) override {
    if (!function_) return;
    const double age = kernel.time() - origin_;
    publish_samples(
        kernel, [&](double later) { return function_(age + later); }, never, function_tolerance,
        change);
  }

  void assigned(Kernel& kernel, Track& /*track*/) override {
    function_ = nullptr;
    kernel.cancel(*this);
  }

  Description describe() const override { return {"curve", name_}; }

 private:
  Row<double> terms_{};
  std::function<double(double)> function_;
  Time origin_;
};

class Computed final : public SampledSource {
 public:
  struct Plan {
    Variable variable;
    std::vector<Variable> inputs;
    std::function<double(double, std::span<const double>)> function;
  };

  Computed(Instance& instance, const Plan& plan)
      : SampledSource(instance, plan.variable), plan_(plan), values_(plan.inputs.size()) {
    for (const Variable input : plan.inputs) inputs_.emplace_back(instance.claim(input), *this);
    track_.is_view = true;
  }

  // An action may read it straight after assigning an input, before it has predicted.
  void serve(const Kernel& kernel, Track& /*track*/) override {
    if (!is_behind()) return;
    std::vector<double> values;
    values.reserve(inputs_.size());
    for (const Subscription& input : inputs_) values.push_back(kernel.value(input.track()));
    present_ = plan_.function(kernel.now(), values);
    track_.segment = {.terms = &present_};
  }

  void predict(Kernel& kernel, Change change) override {
    Time end = never;
    for (const Subscription& input : inputs_)
      end = std::min(end, kernel.segment(input.track()).end);
    if (end <= kernel.time() && !kernel.is_sliced()) return;  // That input is about to publish.
    const auto value = [&](double age) {
      const Time time = kernel.time() + age;
      for (std::size_t i = 0; i < values_.size(); ++i) {
        values_[i] = kernel.segment(inputs_[i].track()).value_at(time);
      }
      return plan_.function(time.rounded, values_);
    };
    publish_samples(kernel, value, end, function_tolerance, change);
  }

  Description describe() const override { return {"function", name_, "sampled adaptively"}; }
  Description explain(Kernel& /*kernel*/) override { return describe(); }

 private:
  bool is_behind() const {
    return is_outdated() || std::any_of(inputs_.begin(), inputs_.end(), [](const auto& input) {
             const Track& track = input.track();
             const auto* inner =
                 track.is_view ? dynamic_cast<const Computed*>(track.writer) : nullptr;
             return inner != nullptr && inner->is_behind();
           });
  }

  std::vector<const Track*> sources() const override {
    std::vector<const Track*> tracks;
    tracks.reserve(inputs_.size());
    for (const Subscription& input : inputs_) tracks.push_back(&input.track());
    return tracks;
  }

  const Plan& plan_;
  double present_ = 0;
  std::deque<Subscription> inputs_;
  std::vector<double> values_;
};

}  // namespace

Variable curve(Model& model, std::string name, Amount initial) {
  const Variable variable = model.state(std::move(name), std::move(initial));
  model.set_moving(variable);
  model.declare([variable](Compiler& compiler) { compiler.add<Follower>(variable); });
  return variable;
}

void follow(Run& run, Variable variable, std::initializer_list<double> polynomial) {
  follow(run, variable, Polynomial(polynomial));
}

void follow(Run& run, Variable variable, Polynomial polynomial) {
  if (polynomial.empty() || polynomial.size() > max_degree + 1) {
    throw ModelError(fmt::format("the polynomial for '{}' has {} terms; it may have 1 to {}",
                                 run.instance().name(variable), polynomial.size(), max_degree + 1));
  }
  Follower::of(run, variable).follow(run.kernel(), [&](double* terms) {
    std::copy(polynomial.begin(), polynomial.end(), terms);
    return Segment{terms, static_cast<std::uint32_t>(trimmed(polynomial).size())};
  });
}

void follow(Run& run, Variable variable, const Exponential& curve) {
  Follower::of(run, variable).follow(run.kernel(), [&](double* terms) {
    return Segment::of(curve, curve.offset + curve.size + curve.second_size, terms);
  });
}

void follow(Run& run, Variable variable, const Sinusoid& curve) {
  Follower::of(run, variable).follow(run.kernel(), [&](double* terms) {
    return Segment::of(curve, curve.offset + curve.cosine, terms);
  });
}

void follow(Run& run, Variable variable, std::function<double(double)> function) {
  Follower::of(run, variable).follow_function(run.kernel(), std::move(function));
}

Variable computed(Model& model, std::string name, std::vector<Variable> inputs,
                  std::function<double(double, std::span<const double>)> function) {
  for (const Variable input : inputs) model.info(input);
  const Variable variable =
      model.add_variable({std::move(name), VariableInfo::Kind::derived, true});
  model.declare([plan = Computed::Plan{variable, std::move(inputs), std::move(function)}](
                    Compiler& compiler) { compiler.add<Computed>(plan); });
  return variable;
}

}  // namespace saltus
