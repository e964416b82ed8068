#include <fmt/core.h>

#include <saltus/frontend/cli/numbers.hpp>
#include <saltus/frontend/cli/sweep_options.hpp>

namespace saltus::cli {
namespace {

/// Without their spaces. A mark between brackets, as in `c[1, 2]`, parts nothing.
std::vector<std::string> parts_of(std::string_view text, char mark) {
  std::vector<std::string> parts(1);
  int depth = 0;
  for (const char letter : text) {
    depth += (letter == '[') - (letter == ']');
    if (letter == mark && depth == 0) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  for (std::string& part : parts) {
    part.erase(part.find_last_not_of(' ') + 1).erase(0, part.find_first_not_of(' '));
  }
  return parts;
}

Axis axis_of(const std::string& text) {
  const std::vector<std::string> sides = parts_of(text, '=');
  const char* wanted = "NAME=1,2,4 or NAME=FIRST:LAST:STEP";
  if (sides.size() != 2 || sides[0].empty()) refuse("--vary", text, wanted);
  Axis axis{.name = sides[0]};
  std::erase(axis.name, ' ');
  const std::string option = fmt::format("a value of --vary {}", axis.name);
  for (const std::string& item : parts_of(sides[1], ',')) {
    std::vector<double> numbers;
    for (const std::string& part : parts_of(item, ':')) numbers.push_back(to_number(option, part));
    if (numbers.size() != 1 && numbers.size() != 3) refuse("--vary", text, wanted);
    if (numbers.size() == 3) numbers = steps(numbers[0], numbers[1], numbers[2]);
    axis.values.insert(axis.values.end(), numbers.begin(), numbers.end());
  }
  return axis;
}

/// An axis that it does not name has its first value.
std::vector<double> baseline_of(const std::string& text, const std::vector<Axis>& axes) {
  std::vector<double> point = sweeps::point_of(axes, 0);
  if (text == "first") return point;
  for (const std::string& setting : parts_of(text, ',')) {
    std::vector<std::string> sides = parts_of(setting, '=');
    std::erase(sides[0], ' ');
    const auto axis = std::ranges::find(axes, sides[0], &Axis::name);
    if (sides.size() != 2 || axis == axes.end()) {
      refuse("--baseline", text, "'first', or NAME=VALUE for parameters that are varied");
    }
    point[static_cast<std::size_t>(axis - axes.begin())] = to_number("--baseline", sides[1]);
  }
  return point;
}

Precision precision_of(const std::string& text) {
  const std::size_t sign = text.rfind('=');
  const std::string size = parts_of(text.substr(sign + 1), '=')[0];
  return {.report = sign == text.npos ? "" : parts_of(text.substr(0, sign), '\n')[0],
          .half_width = to_share("--precision", size),
          .is_relative = size.ends_with('%')};
}

}  // namespace

Sweep sweep_of(const Arguments::SweepOptions& options) {
  Sweep sweep;
  for (const std::string& text : options.vary) sweep.axes.push_back(axis_of(text));
  for (const std::string& text : options.precisions) sweep.precisions.push_back(precision_of(text));
  if (options.baseline) sweep.baseline = baseline_of(*options.baseline, sweep.axes);
  sweep.most_replications = options.most_replications.value_or(sweep.most_replications);
  return sweep;
}

}  // namespace saltus::cli
