#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <saltus/core/mode.hpp>

namespace saltus {

Mode::Mode(const Scope& scope, std::string name, std::vector<std::string> arms)
    : scope_(scope),
      variable_(scope.model().add_variable({.name = std::move(name), .arms = std::move(arms)})) {}

Arm Mode::operator[](std::string_view arm) const {
  const std::vector<std::string>& arms = scope_.model().info(variable_).arms;
  const auto found = std::find(arms.begin(), arms.end(), arm);
  if (found == arms.end()) {
    throw ModelError(fmt::format("mode '{}' has no arm '{}'; it has '{}'",
                                 scope_.model().name(variable_), arm, fmt::join(arms, "', '")));
  }
  const auto index = static_cast<double>(found - arms.begin());
  return {scope_.where(variable_ == index), variable_, index};
}

}  // namespace saltus
