#pragma once

#include <saltus/frontend/sbml/translation/values.hpp>

namespace saltus::sbml {

/// Has the reactions change their species: by flows, unless another treatment is asked for.
void translate_reactions(const SymbolTable& symbols, Values& values, Treatment treatment,
                         Model& model);

}  // namespace saltus::sbml
