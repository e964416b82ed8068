#include <fmt/core.h>

#include <boost/crc.hpp>
#include <saltus/core/experiments/facts.hpp>

namespace saltus {
namespace {

std::string declarations_of(const Symbols& symbols) {
  std::string text;
  for (const VariableInfo& variable : symbols.variables) text += variable.name + "\n";
  for (const auto& [variable, amount] : symbols.initial_values) {
    const Expr* value = amount.expr();
    if (value != nullptr && value->is_constant()) text += fmt::format("{}\n", value->value());
  }
  return text;
}

std::string names_of(const auto& things) {
  std::string text;
  for (const auto& thing : things) text += (text.empty() ? "" : ", ") + thing.name;
  return text;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::string shortened(std::string_view line) {
  constexpr std::size_t longest = 120;
  if (line.empty()) return "nothing";
  return fmt::format("'{}{}'", line.substr(0, longest), line.size() > longest ? "..." : "");
}

}  // namespace

std::string digest(std::string_view text) {
  boost::crc_optimal<64, 0x42F0E1EBA9EA3693, ~0ULL, ~0ULL, true, true> crc;  // That of xz.
  crc.process_bytes(text.data(), text.size());
  return fmt::format("{:016x}", crc.checksum());
}

Facts experiments::facts_of(const Model& model, const Experiment& experiment) {
  const Options& options = experiment.options;
  Facts facts = experiment.facts;
  const auto add = [&](std::string_view name, const auto& value) {
    facts.push_back(fmt::format("{} = {}", name, value));
  };
  add("declarations", digest(declarations_of(model.symbols())));
  for (const auto& [variable, value] : options.values) add(model.name(variable), value);
  add("from", options.from);
  add("until", experiment.until);
  add("warmup", options.warmup);
  add("seed", options.seed);
  add("replications", experiment.replications);
  add("first replication", options.replication + 1);
  add("antithetic", options.sampling == Sampling::antithetic);
  add("rtol", options.tolerance.relative);
  add("atol", options.tolerance.absolute);
  add("method", options.method == Method::odeint ? "odeint" : "auto");
  add("slice", options.slice);
  add("stepper", options.stepper == FixedMethod::euler ? "euler" : "rk4");
  add("reports", names_of(experiment.reports));
  if (experiment.columns.empty()) return facts;
  add("record", names_of(experiment.columns));
  add("points", experiment.intervals.value_or(0));
  add("every", experiment.gap.value_or(0));
  return facts;
}

std::string experiments::text_of(const Facts& facts) {
  std::string text;
  for (std::string fact : facts) {
    std::ranges::replace(fact, '\n', ' ');
    if (!fact.empty()) text += fact + "\n";
  }
  return text + "\n";
}

std::string experiments::difference_from(std::string_view text, const Facts& facts) {
  const std::string own_text = text_of(facts);
  for (std::string_view own = own_text; !own.empty();) {
    const std::string_view found = take_line(text), wanted = take_line(own);
    if (found == wanted) continue;
    return fmt::format("it has {} in place of {}", shortened(found), shortened(wanted));
  }
  return {};
}

}  // namespace saltus
