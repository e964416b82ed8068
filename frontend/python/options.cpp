#include "options.hpp"

#include <fmt/core.h>
#include <nanobind/stl/string_view.h>

namespace saltus::python {
namespace {

namespace nb = nanobind;

using Change = std::function<void(Experiment&)>;

template <class Choice>
Choice chosen(std::string_view option, std::string_view name,
              std::initializer_list<std::string_view> names) {
  const auto* place = std::ranges::find(names, name);
  if (place != names.end()) return static_cast<Choice>(place - names.begin());
  std::string known;
  for (const std::string_view one : names) {
    if (!one.empty()) known += fmt::format("{}'{}'", known.empty() ? "" : " or ", one);
  }
  throw ModelError(fmt::format("'{}' is '{}'; it must be {}", option, name, known));
}

/// One keyword argument.
struct Option {
  template <class Value>
  Value as(const char* wanted) const {
    if (Value read{}; nb::try_cast(value, read)) return read;
    throw nb::type_error(
        fmt::format("'{}' is {}; it must be {}", name, nb::repr(value).c_str(), wanted).c_str());
  }

  double number() const { return as<double>("a number"); }
  bool truth() const { return as<bool>("True or False"); }
  template <class Whole = std::uint64_t>
  Whole whole() const {
    return as<Whole>("an int, 0 or more");
  }
  template <class Choice>
  Choice choice(std::initializer_list<std::string_view> names) const {
    return chosen<Choice>(name, as<std::string_view>("a str"), names);
  }

  std::string_view name;
  nb::handle value;
};

template <class Member>
Change setting(Member Experiment::* member, auto value) {
  return [=](Experiment& it) { it.*member = value; };
}

template <class Member>
Change setting(Member Options::* member, Member value) {
  return [=](Experiment& it) { it.options.*member = value; };
}

Change setting(double Tolerance::* member, double value) {
  return [=](Experiment& it) { it.options.tolerance.*member = value; };
}

Change change_of(const Option& option) {
  const std::string_view name = option.name;
  if (name == "until") return setting(&Experiment::until, option.number());
  if (name == "start") return setting(&Options::from, option.number());
  if (name == "warmup") return setting(&Options::warmup, option.number());
  if (name == "seed") return setting(&Options::seed, option.whole());
  if (name == "points") return setting(&Experiment::intervals, option.whole());
  if (name == "replications") return setting(&Experiment::replications, option.whole());
  if (name == "threads") return setting(&Experiment::threads, option.whole<unsigned>());
  if (name == "rtol") return setting(&Tolerance::relative, option.number());
  if (name == "atol") return setting(&Tolerance::absolute, option.number());
  if (name == "slice") return setting(&Options::slice, option.number());
  if (name == "method") return setting(&Options::method, option.choice<Method>({"auto", "odeint"}));
  if (name == "stepper") {
    return setting(&Options::stepper, option.choice<FixedMethod>({"rk4", "euler"}));
  }
  if (name == "antithetic") {
    return setting(&Options::sampling,
                   option.truth() ? Sampling::antithetic : Sampling::independent);
  }
  if (name == "first_replication") {
    const std::uint64_t number = option.whole();
    if (number == 0) throw ModelError("'first_replication' is 0; replications count from 1");
    return setting(&Options::replication, number - 1);
  }
  throw nb::type_error(fmt::format("there is no option '{0}'; a parameter of the model is given in "
                                   "a dict, as in {{'{0}': 1.5}}",
                                   name)
                           .c_str());
}

}  // namespace

Changes::Changes(const nb::dict& options) {
  for (const auto [name, value] : options) {
    changes_.push_back(change_of({nb::cast<std::string_view>(name), value}));
  }
}

Experiment Changes::applied_to(Experiment experiment) const {
  for (const Change& change : changes_) change(experiment);
  return experiment;
}

Treatment treatment_named(std::string_view name) {
  return chosen<Treatment>("reactions", name, {"", "ode", "exact", "leap", "adaptive"});
}

}  // namespace saltus::python
