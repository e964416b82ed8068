#include <fmt/core.h>

#include <cmath>
#include <saltus/core/errors.hpp>
#include <saltus/core/numbers.hpp>
#include <saltus/core/options.hpp>

namespace saltus {

Options checked(Options options) {
  const auto require = [](bool holds, const char* name, double value, const char* wanted) {
    if (!holds) throw ModelError(fmt::format("'{}' is {}; it must be {}", name, value, wanted));
  };
  const auto require_size = [&](const char* name, double value) {
    require(value >= 0 && value < infinity, name, value, "finite, and 0 or more");
  };
  const auto [relative, absolute] = options.tolerance;
  require(std::isfinite(options.from), "from", options.from, "finite");
  require_size("warmup", options.warmup);
  require_size("slice", options.slice);
  require(options.slice == 0 || options.from + options.slice / 16 > options.from, "slice",
          options.slice, "well above the clock's resolution");
  require(relative >= 1e-15 && relative <= 0.1, "rtol", relative, "from 1e-15 to 0.1");
  require(absolute > 0 && absolute < infinity, "atol", absolute, "finite and above 0");
  return options;
}

}  // namespace saltus
