#pragma once

#include <filesystem>
#include <saltus/frontend/sbml/translation/libsbml.hpp>

namespace saltus::sbml {

/// Refuses an import that is not a local file of sound SBML. Gives the files.
std::vector<std::filesystem::path> check_imports(::SBMLDocument& document,
                                                 const std::filesystem::path& path);

/// Writes the submodels of a document that was read from `path` out into its model.
void flatten(::SBMLDocument& document, const std::filesystem::path& path);

}  // namespace saltus::sbml
