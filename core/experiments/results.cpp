#include <fmt/core.h>

#include <array>
#include <saltus/core/experiments/results.hpp>

namespace saltus {
namespace {

[[noreturn]] void refuse_unknown(std::string_view kind, std::string_view name) {
  throw ModelError(fmt::format("the results have no {} named '{}'", kind, name));
}

template <class Item>
const Item& find_named(const std::vector<Item>& items, std::string_view kind,
                       std::string_view name) {
  for (const Item& item : items) {
    if (item.name == name) return item;
  }
  refuse_unknown(kind, name);
}

}  // namespace

std::string_view name_of(Status status) {
  constexpr std::array names{"finished", "stopped", "interrupted", "failed"};
  return names.at(static_cast<std::size_t>(status));
}

std::vector<double> Rows::column(std::string_view name) const {
  const auto place = std::find(names.begin(), names.end(), name);
  if (place == names.end()) refuse_unknown("column", name);
  const auto index = static_cast<std::size_t>(place - names.begin());
  std::vector<double> values(size());
  for (std::size_t row = 0; row < values.size(); ++row) {
    values[row] = cells[row * names.size() + index];
  }
  return values;
}

const Estimate& Results::report(std::string_view name) const {
  return find_named(reports, "report", name);
}

double Results::count(std::string_view label) const {
  return find_named(events, "label", label).mean;
}

}  // namespace saltus
