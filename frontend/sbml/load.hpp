#pragma once

#include <saltus/frontend/language/load.hpp>

namespace saltus::sbml {

/// Whether a model is SBML: by its file's ending, or by its XML declaration.
bool is_sbml(std::string_view text, const std::filesystem::path& path);

/// What `load_model_text` does with SBML. Without libSBML, it throws a ModelError that says so.
LoadedModel load(std::string_view text, const Overrides& overrides,
                 const std::filesystem::path& path);

}  // namespace saltus::sbml
