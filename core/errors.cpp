#include <saltus/core/errors.hpp>

namespace saltus {

std::string_view name_of(Failure kind) {
  switch (kind) {
    case Failure::zeno: return "zeno";
    case Failure::cascade: return "cascade";
    case Failure::diverged: return "diverged";
    case Failure::check: return "check";
    case Failure::invalid: break;
  }
  return "invalid";
}

}  // namespace saltus
