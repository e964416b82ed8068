#include <fmt/core.h>

#include <saltus/core/data/cells.hpp>
#include <saltus/frontend/sbml/load.hpp>
#include <saltus/frontend/sbml/translation/translate.hpp>

namespace saltus::sbml {

bool is_sbml(std::string_view text, const std::filesystem::path& path) {
  const std::string ending = data::lower_case(path.extension().string());
  return ending == ".xml" || ending == ".sbml" || text.starts_with("<?xml");
}

LoadedModel load([[maybe_unused]] std::string_view text,
                 [[maybe_unused]] const Overrides& overrides, const std::filesystem::path& path) {
#ifdef SALTUS_HAS_LIBSBML
  return translate(language::Source(path.string(), text), overrides);
#else
  throw ModelError(
      fmt::format("'{}' is SBML, and this Saltus was built without libSBML. Install that (on "
                  "Debian, libsbml5-dev), and configure and build again",
                  path.string()));
#endif
}

}  // namespace saltus::sbml
