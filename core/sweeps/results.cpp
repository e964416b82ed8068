#include <fmt/core.h>

#include <array>
#include <saltus/core/sweeps/grid.hpp>

namespace saltus {
namespace {

const Estimate& named(const std::vector<Estimate>& estimates, std::string_view kind,
                      std::string_view name) {
  const auto found = std::ranges::find(estimates, name, &Estimate::name);
  if (found != estimates.end()) return *found;
  throw ModelError(fmt::format("the cell has no {} named '{}'", kind, name));
}

}  // namespace

const Estimate& SweepCell::report(std::string_view name) const {
  return named(reports, "report", name);
}

const Estimate& SweepCell::difference(std::string_view name) const {
  return named(differences, "difference from a baseline", name);
}

std::string SweepCell::trouble() const {
  if (error) return error->what();
  if (state == State::finished) return {};
  return fmt::format("{} after {} replication{}",
                     state == State::imprecise ? "short of the precision" : "interrupted",
                     completed, completed == 1 ? "" : "s");
}

std::string_view name_of(SweepCell::State state) {
  constexpr std::array names{"unfinished", "finished", "imprecise", "failed"};
  return names.at(static_cast<std::size_t>(state));
}

const SweepCell& SweepResults::at(const std::vector<double>& point) const {
  return cells.at(sweeps::cell_at(axes, point));
}

}  // namespace saltus
