#pragma once

#include <saltus/frontend/language/load.hpp>
#include <saltus/frontend/language/syntax/source.hpp>

namespace saltus::sbml {

/// The way into this folder, which is compiled only where libSBML is at hand.
LoadedModel translate(const language::Source& source, const Overrides& overrides);

}  // namespace saltus::sbml
