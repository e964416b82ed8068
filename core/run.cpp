#include <fmt/core.h>

#include <saltus/core/run.hpp>

namespace saltus {
namespace {

constexpr std::array<double, 2> clock_terms{0, 1};

}  // namespace

double Amount::operator()(Run& run) const { return function_ ? function_(run) : run[formula_]; }

Run::Clock::Clock() {
  segment = {.terms = clock_terms.data(), .count = clock_terms.size()};
  moves = is_read_only = true;
}

Run::Run(std::shared_ptr<const Program> program, Options&& options)
    : kernel_(*this, checked(std::move(options))),
      instance_(kernel_, std::move(program), {&clock_import_, 1}),
      labels_(symbols().labels.size()) {
  const Options& given = kernel_.options();
  streams_.reserve(symbols().stream_keys.size());
  for (const std::uint64_t key : symbols().stream_keys) {
    streams_.emplace_back(given.seed, given.replication, key, given.sampling);
  }
  try {
    set_initial_values();
  } catch (...) {
    delete extension_;
    throw;
  }
  if (given.warmup > 0) kernel_.book(warmup_, kernel_.time() + given.warmup);
}

Run::~Run() {
  kernel_.set_tracer({});
  delete extension_;
}

Track& Run::loose_track(Variable variable) const {
  Track* track = extension_ != nullptr ? extension_->find(variable) : nullptr;
  if (track == nullptr) refuse_foreign("variable");
  return *track;
}

const std::string& Run::name(Variable variable) const {
  if (variable.id < instance_.variable_count()) return instance_.name(variable);
  loose_track(variable);
  return extension_->name(variable);
}

void Run::set_initial_values() {
  const auto start_at = [&](Variable variable, double value) {
    if (std::isnan(value)) {
      throw ModelError(
          fmt::format("the initial value of '{}' is not a number", instance_.name(variable)));
    }
    kernel_.hold(track(variable), value);
  };
  std::vector<bool> replaced(options().values.empty() ? 0 : instance_.variable_count());
  for (const auto& [variable, value] : options().values) {
    if (track(variable).is_read_only &&
        symbols().variables[variable.id].kind != VariableInfo::Kind::parameter) {
      refuse_assignment(variable);
    }
    start_at(variable, value);
    replaced[variable.id] = true;
  }
  for (const auto& [variable, amount] : symbols().initial_values) {
    if (replaced.empty() || !replaced[variable.id]) start_at(variable, amount(*this));
  }
}

Formula Run::observable(const Expr& expr) const {
  const auto& blend = instance_.program().observable;
  return Formula(blend ? blend(expr) : expr);
}

Time Run::future(const Time& time) const {
  if (std::isnan(time.rounded)) throw ModelError("an event's time is not a number");
  if (with_slack(time.rounded) < now()) {
    throw ModelError(
        fmt::format("an event is set for {}, which is past: the time is {}", time.rounded, now()));
  }
  return time.rounded < now() ? kernel_.time() : time;
}

EventId Run::schedule_at(double time, Action action) {
  return scheduled_.book(kernel_, future({time}), std::move(action));
}

EventId Run::schedule_in(double delay, Action action) {
  const Time due = kernel_.time() + delay;
  return scheduled_.book(kernel_, delay >= 0 ? due : future(due), std::move(action));
}

bool Run::cancel(EventId event) { return scheduled_.cancel(kernel_, event); }

bool Run::reschedule(EventId event, double time) {
  return scheduled_.move(kernel_, event, future({time}));
}

void Run::log(Label label, const Action& action) {
  const LabelState& state = state_of(label);
  Track& count = instance_.track(label.count);
  kernel_.hold(count, count.segment.value_at(kernel_.time()) + 1);
  if (count.writer != nullptr) count.writer->assigned(kernel_, count);
  for (const auto& observer : log_observers_) observer(*this, label);
  for (const Observer& observer : state.before) observer(*this);
  if (action) action(*this);
  for (const Observer& observer : state.after) observer(*this);
}

std::uint64_t Run::count(Label label) const {
  return static_cast<std::uint64_t>((*this)[label.count]);
}

double Run::count_since_warmup(Label label) const {
  if (is_warming_up()) return 0;
  return (*this)[label.count] - labels_.at(label.index).count_in_warmup;
}

void Run::Warmup::fire(Kernel& kernel) {
  Run& run = kernel.run();
  for (const Label& label : run.symbols().labels) {
    run.labels_[label.index].count_in_warmup = run[label.count];
  }
  for (Component* component : run.instance_.components()) component->reset(kernel);
}

void Run::refuse_assignment(Variable variable) const {
  const std::string& name = this->name(variable);
  if (!track(variable).is_read_only) {
    throw ModelError(fmt::format("'{}' is assigned a value that is not a number", name));
  }
  throw ModelError(fmt::format("'{}' cannot be assigned; only a state can", name));
}

void Run::refuse_foreign(const char* kind) {
  throw ModelError(fmt::format(
      "this {} belongs to another model, or was declared after the simulation was made", kind));
}

Run::LabelState& Run::state_of(Label label) {
  if (label.index >= labels_.size()) refuse_foreign("label");
  return labels_[label.index];
}

}  // namespace saltus
