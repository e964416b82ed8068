#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <saltus/core/expression/text.hpp>
#include <saltus/discrete/processes/vigil.hpp>

namespace saltus {
namespace {

auto reader_of(const Kernel& kernel, std::span<const Filling> inputs) {
  return [&kernel, inputs](Variable input) {
    const Filling& filling = inputs[input.id];
    return filling.track != nullptr ? kernel.value(*filling.track) : filling.number;
  };
}

// One prediction serves only those who are met in a known order.
bool is_own(const Question& question, std::size_t input) {
  return question.inputs[input].track == nullptr &&
         (!question.pattern.moves() || question.pattern.only_ranks(input));
}

std::uint64_t bits_of(const Filling& filling) {
  return filling.track != nullptr ? reinterpret_cast<std::uintptr_t>(filling.track)
                                  : std::bit_cast<std::uint64_t>(filling.number);
}

std::size_t hash_of(const Question& question) {
  std::uint64_t hash = reinterpret_cast<std::uintptr_t>(&question.pattern);
  for (std::size_t input = 1; input < question.inputs.size(); ++input) {
    if (!is_own(question, input)) hash = mix_key(hash, bits_of(question.inputs[input]));
  }
  return hash;
}

}  // namespace

// Round-off may have left a curve on the wrong side of a boundary that it is on. So this asks of
// the curves' whole error bands, and leaves close calls to the crossing's own rules.
Verdict judge(const Kernel& kernel, const Pattern& pattern, std::span<const Filling> inputs) {
  if (!pattern.moves() || kernel.is_sliced()) {
    const double value = pattern.formula().evaluate(reader_of(kernel, inputs));
    if (std::isnan(value)) return Verdict::close;
    return value != 0 ? Verdict::met : Verdict::unmet;
  }
  bool is_exact = true;
  const auto band = pattern.formula().evaluate<Interval>([&](Variable input) {
    if (inputs[input.id].track == nullptr) return Interval(inputs[input.id].number);
    const Segment& segment = kernel.segment(*inputs[input.id].track);
    if (segment.is_constant()) return Interval(*segment.terms);
    is_exact = false;
    const double age = kernel.time() - segment.origin;
    const double blur = with_slack(kernel.now()) - kernel.now();
    Row<Interval> terms;
    segment.expand(Interval::around(age, blur), 1, 0, terms);
    return terms[0];
  });
  if (band.gap || band.empty()) return Verdict::close;
  if (!band.contains(0)) return is_exact ? Verdict::met : Verdict::seems_met;
  return band.low == band.high ? Verdict::unmet : Verdict::close;
}

// An input with no name is a constant.
std::string to_text(const Pattern& pattern, std::span<const Filling> inputs) {
  return to_text(pattern.formula().expr(), [&](Variable input) {
    const std::string& name = pattern.symbols().variables[input.id].name;
    return name.empty() ? fmt::format("{}", inputs[input.id].number) : name;
  });
}

Vigil& Vigil::of(Scheduler& scheduler, const Question& question) {
  const std::size_t hash = hash_of(question);
  for (auto [known, end] = scheduler.vigils().equal_range(hash); known != end; ++known) {
    if (known->second->serves(question)) return *known->second;
  }
  Vigil& vigil = *(question.pattern.moves() ? make_curve_vigil(scheduler, question)
                                            : make_steady_vigil(scheduler, question));
  scheduler.vigils().emplace(vigil.hash_ = hash, &vigil);
  return vigil;
}

Vigil::Vigil(Scheduler& scheduler, const Question& question)
    : scheduler_(scheduler),
      pattern_(question.pattern),
      sleepers_(&scheduler.pool()),
      inputs_(question.inputs.begin(), question.inputs.end(), &scheduler.pool()),
      own_(&scheduler.pool()),
      groups_(question.groups.begin(), question.groups.end(), &scheduler.pool()) {
  for (std::uint32_t input = 0; input < inputs_.size(); ++input) {
    if (is_own(question, input)) own_.push_back(input);
  }
}

bool Vigil::serves(const Question& question) const {
  if (&question.pattern != &pattern_) return false;
  for (std::size_t input = 0; input < inputs_.size(); ++input) {
    const Filling& asked = question.inputs[input];
    if (asked.track != inputs_[input].track) return false;
    if (!is_own(question, input) && bits_of(asked) != bits_of(inputs_[input])) return false;
  }
  return true;
}

void Vigil::add(Watch& watch, std::span<const Filling> inputs, Verdict verdict) {
  double* numbers = &watch.number_;
  if (own_.size() > 1) {
    numbers = static_cast<double*>(scheduler_.pool().take(own_.size() * sizeof(double)));
    watch.numbers_ = numbers;
  }
  for (const std::uint32_t input : own_) *numbers++ = inputs[input].number;
  watch.vigil_ = this;
  ++watches_;
  take_in(watch, verdict);
}

void Vigil::remove(Watch& watch) noexcept {
  let_out(watch);
  watch.vigil_ = nullptr;
  if (own_.size() > 1) scheduler_.pool().give_back(watch.numbers_, own_.size() * sizeof(double));
  if (--watches_ > 0) return;
  auto entry = scheduler_.vigils().equal_range(hash_).first;
  while (entry->second != this) ++entry;
  scheduler_.vigils().erase(entry);
  dispose();
}

std::span<const Filling> Vigil::inputs_of(const Watch& watch) {
  const double* numbers = own_.size() > 1 ? watch.numbers_ : &watch.number_;
  for (const std::uint32_t input : own_) inputs_[input].number = *numbers++;
  return inputs_;
}

double Vigil::evaluate(const Formula& formula, const Watch& watch) {
  return formula.evaluate(reader_of(scheduler_.kernel(), inputs_of(watch)));
}

// A rank that is not a number goes first, so that its failure is found.
void Vigil::put_to_sleep(Watch& watch) {
  const double rank = evaluate(pattern_.rank(), watch);
  sleepers_.push(watch, std::isnan(rank) ? -infinity : rank);
}

void Vigil::wake(Watch& watch, bool at_once) {
  sleepers_.remove(watch);
  watch.actor().nudge(at_once);
}

bool Vigil::is_ordered() const {
  return std::ranges::all_of(own_, [&](std::uint32_t input) { return pattern_.only_ranks(input); });
}

void Vigil::fail(const Watch& watch) {
  const Kernel& kernel = scheduler_.kernel();
  const std::string cause =
      why_undefined(pattern_.formula().expr(), reader_of(kernel, inputs_of(watch)));
  kernel.fail(Failure::invalid,
              fmt::format("'{}' waits until '{}', which is not a number after t = {:.9g}{}{}",
                          watch.actor().name(), text(watch), kernel.now(),
                          cause.empty() ? "" : ": ", cause));
}

}  // namespace saltus
