#include <saltus/core/errors.hpp>
#include <saltus/core/random/arguments.hpp>

#include <fmt/core.h>

namespace saltus {

void Arguments::refuse(const char* function, const char* name, double value, const char* wanted) {
  throw ModelError(fmt::format("'{}' of '{}' is {}; it must be {}", name, function, value, wanted));
}

}  // namespace saltus
