#pragma once

#include <memory>
#include <saltus/frontend/language/syntax/source.hpp>
#include <saltus/frontend/sbml/translation/libsbml.hpp>

namespace saltus::sbml {

/// Reads a document that has a model. Refuses one that is malformed, or that needs a package which
/// we do not simulate.
std::unique_ptr<::SBMLDocument> read_document(const language::Source& source);

/// Refuses with the first error in the log that bears on the mathematics.
void refuse_logged_errors(const ::SBMLDocument& document);

/// Throws ModelFileError, with the tag at the refusal's place marked.
[[noreturn]] void report(const language::Source& source, const Refusal& refusal);

}  // namespace saltus::sbml
