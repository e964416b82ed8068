#pragma once

#include <saltus/frontend/language/syntax/diagnostics.hpp>
#include <saltus/frontend/language/syntax/tree.hpp>

namespace saltus::language {

/// Parses the whole source. Throws ModelFileError with every syntax error that it finds.
syntax::Declarations parse_file(Diagnostics& diagnostics);

/// Parses a source that is one expression. Throws ModelFileError.
syntax::Term parse_lone_term(Diagnostics& diagnostics);

}  // namespace saltus::language
