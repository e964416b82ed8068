#include <sbml/xml/XMLInputStream.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <saltus/frontend/sbml/translation/libsbml.hpp>
#include <saltus/frontend/sbml/translation/survey.hpp>

namespace saltus::sbml {
namespace {

[[noreturn]] void refuse_at(const ::XMLToken& tag, std::string message) {
  throw Refusal{tag.getLine(), tag.getColumn(), std::move(message)};
}

/// The package that a namespace stands for: ".../level3/version1/fbc/version2" is "fbc".
std::string package_of(const std::string& uri) {
  const std::string path = uri.substr(0, uri.rfind('/'));
  return path.substr(path.rfind('/') + 1);
}

[[noreturn]] void refuse_package(const ::XMLToken& tag, const std::string& package) {
  refuse_at(tag,
            fmt::format("the model needs the SBML package '{}', which Saltus does not simulate",
                        package));
}

void check_root(const ::XMLToken& tag) {
  if (tag.getName() != "sbml") {
    refuse_at(tag, fmt::format("this is not SBML: it begins with <{}>, not <sbml>", tag.getName()));
  }
  for (int i = 0; i < tag.getAttributesLength(); ++i) {
    const std::string value = tag.getAttrValue(i), package = package_of(tag.getAttrURI(i));
    if (tag.getAttrName(i) == "required" && value != "false" && value != "0" && package != "comp" &&
        package != "l3v2extendedmath") {
      refuse_package(tag, package);
    }
  }
}

/// The package fbc never calls itself required, and may only give chemical formulas.
void check_flux_balance(const ::XMLToken& tag) {
  if ((tag.getName() == "objective" || tag.getName() == "fluxBound") &&
      package_of(tag.getURI()) == "fbc") {
    refuse_package(tag, "fbc");
  }
}

/// libSBML reads as much of a number as it can, and so takes 1,5 for 1.
void check_number(const ::XMLToken& tag, std::string_view text, bool is_exponent) {
  constexpr std::string_view spaces = " \t\n";
  text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
  text = text.substr(0, text.find_last_not_of(spaces) + 1);
  const std::string type = tag.getAttrValue("type");
  const bool is_whole = is_exponent || type == "integer" || type == "rational";
  double number = 0;
  const char* end = text.data() + text.size();
  const char* stop =
      std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, number).ptr;
  const bool has_stray_exponent = is_whole && text.find_first_of("eE") != std::string_view::npos;
  if (stop != end || has_stray_exponent || (is_whole && number != std::trunc(number))) {
    refuse_at(tag, fmt::format("'{}' is not a {}number", text, is_whole ? "whole " : ""));
  }
}

struct OpenElement {
  ::XMLToken tag;
  int children = 0;
  int deepest = 0;  ///< Of its children, each operand counted as a level, as libSBML nests them.
};

void leave(std::vector<OpenElement>& open) {
  const OpenElement& element = open.back();
  const std::string& name = element.tag.getName();
  const int depth =
      element.deepest + (name == "apply" || name == "piecewise" ? element.children : 0);
  if (depth > limits::operands) {
    refuse_at(element.tag, fmt::format("this has more than {} operands", limits::operands));
  }
  open.pop_back();
  if (open.empty()) return;
  ++open.back().children;
  open.back().deepest = std::max(open.back().deepest, depth);
}

}  // namespace

void survey(const std::string& text) {
  ::XMLInputStream stream(text.c_str(), false);
  for (std::vector<OpenElement> open; stream.isGood();) {
    const ::XMLToken token = stream.next();
    if (token.isStart()) {
      if (open.empty()) check_root(token);
      check_flux_balance(token);
      open.push_back({token});
      if (open.size() > limits::nesting) {
        refuse_at(token, fmt::format("elements are nested more than {} deep", limits::nesting));
      }
    }
    if (open.empty()) continue;
    const ::XMLToken& tag = open.back().tag;
    if (token.isText() && tag.getName() == "cn" && tag.getURI().ends_with("MathML")) {
      check_number(tag, token.getCharacters(), open.back().children > 0);
    }
    if (token.isEnd()) leave(open);
  }
}

}  // namespace saltus::sbml
