#include <sbml/SBMLReader.h>

#include <algorithm>
#include <saltus/frontend/language/file_error.hpp>
#include <saltus/frontend/language/syntax/diagnostics.hpp>
#include <saltus/frontend/sbml/translation/document.hpp>
#include <saltus/frontend/sbml/translation/survey.hpp>
#include <sstream>

namespace saltus::sbml {
namespace {

/// libSBML would put a missing declaration on a line of its own, which moves all the others.
std::string with_declaration(std::string_view text) {
  const bool has_one = text.substr(0, text.find('>')).find("<?xml") != std::string_view::npos;
  return (has_one ? "" : R"(<?xml version="1.0" encoding="UTF-8"?>)") + std::string(text);
}

bool bears_on_mathematics(const ::SBMLError& error) {
  if (error.getSeverity() < LIBSBML_SEV_ERROR) return false;
  const std::string& package = error.getPackage();
  if (!package.empty() && package != "core" && package != "comp") return false;
  const unsigned id = error.getErrorId();
  const auto among = [id](unsigned first, unsigned last) { return id >= first && id <= last; };
  return id != NotUTF8 && id != MissingXMLEncoding &&
         !among(DuplicateMetaId, InvalidMetaidSyntax) &&
         !among(MissingAnnotationNamespace, MultipleAnnotations) &&
         !among(NotesNotInXHTMLNamespace, OnlyOneNotesElementAllowed) &&
         !among(RDFMissingAboutTag, NestedAnnotationNotAllowed);
}

/// libSBML gives the rule, then a line that cites it, and then what it found, if it can say.
std::string message_of(const ::SBMLError& error) {
  std::istringstream lines(error.getMessage());
  std::string rule, found;
  std::getline(lines, rule);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("Reference:")) found += line;
  }
  found.erase(0, found.find_first_not_of(' '));
  return found.empty() ? rule : fmt::format("{}. {}", error.getShortMessage(), found);
}

}  // namespace

void refuse_logged_errors(const ::SBMLDocument& document) {
  for (unsigned i = 0; i < document.getNumErrors(); ++i) {
    const ::SBMLError& error = *document.getError(i);
    if (!bears_on_mathematics(error)) continue;
    throw Refusal{error.getLine(), error.getColumn(), "invalid SBML: " + message_of(error)};
  }
}

std::unique_ptr<::SBMLDocument> read_document(const language::Source& source) {
  if (source.text().find('\0') != std::string_view::npos) {
    refuse(nullptr, "this is not UTF-8 text, which SBML must be; save it as that");
  }
  const std::string text = with_declaration(source.text());
  survey(text);
  std::unique_ptr<::SBMLDocument> document(::SBMLReader().readSBMLFromString(text));
  refuse_logged_errors(*document);
  if (document->getModel() == nullptr) refuse(document.get(), "the file holds no <model>");
  return document;
}

// libSBML's places are the ends of tags.
void report(const language::Source& source, const Refusal& refusal) {
  const std::string_view text = source.text();
  language::Span span;
  if (refusal.line > 0) {
    std::size_t start = 0;
    for (unsigned line = 1; line < refusal.line && start < text.size(); ++line) {
      start = std::min(text.find('\n', start), text.size() - 1) + 1;
    }
    const std::size_t line_end = std::min(text.find('\n', start), text.size());
    const std::size_t end = std::min(start + std::max(refusal.column, 1U) - 1, line_end);
    const std::size_t open = std::min(text.substr(0, end).rfind('<'), end);
    span = text.substr(open, std::min(text.find_first_of(" \n/>", open + 2), text.size()) - open);
  }
  throw ModelFileError(language::render_error(source, {span, refusal.message}));
}

}  // namespace saltus::sbml
