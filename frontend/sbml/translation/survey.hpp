#pragma once

#include <string>

namespace saltus::sbml {

/// Goes through the bare XML, to refuse what libSBML would pass over, misread, or overflow its
/// stack on. Malformed XML is left for libSBML to report.
void survey(const std::string& text);

}  // namespace saltus::sbml
