#include <fmt/core.h>

#include <algorithm>
#include <saltus/frontend/language/processes/own_curves.hpp>

namespace saltus::language {

bool LawBook::Before::operator()(std::span<const Law* const> a,
                                 std::span<const Law* const> b) const {
  return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end(), std::less());
}

const Pattern& LawBook::pattern(std::span<const Law* const> laws, const Run& run) {
  const std::lock_guard lock(compiling_);
  if (const auto known = patterns_.find(laws); known != patterns_.end()) return *known->second;
  std::vector<Variable> states;
  std::vector<Expr> rates;
  std::map<std::uint32_t, VariableInfo> attributes;
  for (const Law* law : laws) {
    states.push_back(placeholder(law->attribute));
    rates.push_back(law->rate.expr);
    attributes.insert(law->rate.attributes.begin(), law->rate.attributes.end());
  }
  auto made = std::make_unique<Pattern>(states, rates, [&](Variable variable) {
    return is_placeholder(variable) ? attributes.at(index_of_placeholder(variable))
                                    : describe_variable(variable, run);
  });
  return *(patterns_[{laws.begin(), laws.end()}] = std::move(made));
}

OwnCurves::OwnCurves(Scheduler& scheduler, LawBook& book, double* registers)
    : scheduler_(scheduler),
      book_(book),
      registers_(registers),
      laws_(&scheduler.pool()),
      mirrors_(&scheduler.pool()) {}

void OwnCurves::apply(const Law& law) {
  const auto place = std::find_if(laws_.begin(), laws_.end(), [&](const Law* other) {
    return other->attribute >= law.attribute;
  });
  if (place == laws_.end() || (*place)->attribute != law.attribute) {
    laws_.insert(place, &law);
  } else if (std::exchange(*place, &law) == &law) {
    return;
  }
  take_apart();
}

void OwnCurves::drop_from(std::uint32_t first) {
  if (std::erase_if(laws_, [&](const Law* law) { return law->attribute >= first; }) > 0) {
    take_apart();
  }
}

void OwnCurves::take_apart() {
  motion_.reset();
  mirrors_.clear();
}

void OwnCurves::put_together() {
  Run& run = scheduler_.run();
  const Pattern& pattern = book_.pattern(laws_, run);
  std::pmr::vector<Track*> tracks(&scheduler_.pool());
  for (const Variable input : pattern.inputs()) {
    if (!is_placeholder(input)) {
      tracks.push_back(&run.track(input));
      continue;
    }
    Mirror& mirror = mirrors_.emplace_back();
    mirror.attribute = index_of_placeholder(input);
    mirror.track.constant = mirror.loaded = registers_[mirror.attribute];
    mirror.track.moves = pattern.symbols().variables[tracks.size()].moves;
    tracks.push_back(&mirror.track);
  }
  motion_.emplace(scheduler_, pattern, tracks);
}

void OwnCurves::store() {
  if (!motion_ && !laws_.empty()) put_together();
  for (Mirror& mirror : mirrors_) {
    const double value = registers_[mirror.attribute];
    if (std::exchange(mirror.loaded, value) != value) scheduler_.run().set(mirror.track, value);
  }
}

void OwnCurves::load() {
  for (Mirror& mirror : mirrors_) {
    registers_[mirror.attribute] = mirror.loaded = scheduler_.kernel().value(mirror.track);
  }
}

Track* OwnCurves::find(std::uint32_t attribute) {
  for (Mirror& mirror : mirrors_) {
    if (mirror.attribute == attribute) return &mirror.track;
  }
  return nullptr;
}

}  // namespace saltus::language
