#include "files.hpp"

#include <fmt/core.h>
#include <sbml/math/L3Parser.h>
#include <sbml/math/MathML.h>

#include <cctype>

LIBSBML_CPP_NAMESPACE_USE

namespace saltus::test::sbml {

std::string event(const EventText& text) {
  std::string body = fmt::format("<trigger initialValue='{}' persistent='{}'>{{{}}}</trigger>",
                                 text.initial_value, text.persistent, text.trigger);
  if (!text.delay.empty()) body += "<delay>{" + text.delay + "}</delay>";
  if (!text.priority.empty()) body += "<priority>{" + text.priority + "}</priority>";
  body += "<listOfEventAssignments>";
  for (const auto& [id, formula] : text.assign) {
    body += fmt::format("<eventAssignment variable='{}'>{{{}}}</eventAssignment>", id, formula);
  }
  return fmt::format(
      "<event id='{}' useValuesFromTriggerTime='{}'>{}</listOfEventAssignments></event>", text.id,
      text.values_from_trigger, body);
}

std::string constant(const std::string& id, double value) {
  return fmt::format("<parameter id='{}' value='{}' constant='true'/>", id, value);
}

std::string variable(const std::string& id, double value) {
  return fmt::format("<parameter id='{}' value='{}' constant='false'/>", id, value);
}

std::string compartment(const std::string& id, double size) {
  return fmt::format("<compartment id='{}' size='{}' constant='false'/>", id, size);
}

std::string species(const std::string& id, const std::string& compartment, const std::string& start,
                    const std::string& flags) {
  return fmt::format(
      "<species id='{}' compartment='{}' {} hasOnlySubstanceUnits='{}' boundaryCondition='{}' "
      "constant='false'/>",
      id, compartment, start, flags.find("amount") != std::string::npos,
      flags.find("boundary") != std::string::npos);
}

std::string reaction(const std::string& id, const std::string& from, const std::string& to,
                     const std::string& law, bool reversible) {
  const auto side = [](const std::string& text) {
    if (text.empty() || text.starts_with('<')) return text;
    return "<speciesReference species='" + text + "' stoichiometry='1' constant='true'/>";
  };
  return fmt::format(
      "<reaction id='{}' reversible='{}'><listOfReactants>{}</listOfReactants><listOfProducts>{}"
      "</listOfProducts><kineticLaw>{}</kineticLaw></reaction>",
      id, reversible, side(from), side(to), law.starts_with('{') ? law : "{" + law + "}");
}

std::string rule(const std::string& id, const std::string& formula) {
  return fmt::format("<assignmentRule variable='{}'>{{{}}}</assignmentRule>", id, formula);
}

std::string rate(const std::string& id, const std::string& formula) {
  return fmt::format("<rateRule variable='{}'>{{{}}}</rateRule>", id, formula);
}

std::string initially(const std::string& id, const std::string& formula) {
  return fmt::format("<initialAssignment symbol='{}'>{{{}}}</initialAssignment>", id, formula);
}

std::string function(const std::string& id, const std::string& lambda) {
  return fmt::format("<functionDefinition id='{}'>{{lambda({})}}</functionDefinition>", id, lambda);
}

std::string lists(const Parts& parts) {
  std::map<std::string, std::string> bodies;
  for (const std::string& part : parts) {
    std::string kind = part.substr(1, part.find_first_of(" >") - 1);
    const std::string prefix = kind.starts_with("comp:") ? "comp:" : "";
    kind = kind.ends_with("Rule") ? "rule" : kind.substr(prefix.size());
    kind[0] = static_cast<char>(std::toupper(kind[0]));
    bodies[fmt::format("{}listOf{}{}", prefix, kind, kind == "Species" ? "" : "s")] += part + "\n";
  }
  std::string text;
  for (const auto& [list, body] : bodies) text += fmt::format("<{0}>\n{1}</{0}>\n", list, body);
  return text;
}

std::string with_mathml(std::string text) {
  for (std::size_t open = 0; (open = text.find('{', open)) != std::string::npos;) {
    const std::size_t length = text.find('}', open) - open;
    const std::string formula = text.substr(open + 1, length - 1);
    const std::unique_ptr<ASTNode> node(SBML_parseL3Formula(formula.c_str()));
    if (!node) throw std::logic_error("not a formula: " + formula);
    const std::string math = writeMathMLToStdString(node.get());
    text.replace(open, length + 1, math.substr(math.find("<math")));
  }
  return text;
}

std::string file(const Parts& parts, const std::string& beside) {
  return with_mathml(
      "<?xml version='1.0' encoding='UTF-8'?>\n"
      "<sbml xmlns='http://www.sbml.org/sbml/level3/version2/core' level='3' version='2' "
      "xmlns:comp='http://www.sbml.org/sbml/level3/version1/comp/version1' comp:required='true'>\n"
      "<model id='main'>\n" +
      lists(parts) + "</model>\n" + beside + "</sbml>\n");
}

Course::Course(const std::string& text, const Overrides& overrides,
               const std::function<void(Options&)>& adjust)
    : Course(load_model_text(text, overrides, "model.xml"), adjust) {}

Course::Course(LoadedModel loaded, const std::function<void(Options&)>& adjust)
    : loaded_(std::move(loaded)) {
  if (adjust) adjust(loaded_.options);
  simulation_ = std::make_unique<Simulation>(loaded_.model, loaded_.options);
  simulation_->on_log([this](const Run& run, Label label) {
    times[order.emplace_back(run.name(label.count))].push_back(run.now());
  });
}

double Course::at(double time, const std::string& column) {
  Simulation& simulation = *simulation_;
  simulation.run_until(time);
  for (const auto& report : loaded_.reports) {
    if (report.name == column) return report.value(simulation);
  }
  throw std::logic_error("no column " + column);
}

std::string refusal_of(const std::string& text, const Overrides& overrides) {
  try {
    load_model_text(text, overrides, "model.xml");
  } catch (const ModelFileError& error) {
    return error.what();
  }
  return "";
}

std::string failure_by(double time, const std::string& text, const Overrides& overrides) {
  const LoadedModel loaded = load_model_text(text, overrides, "model.xml");
  try {
    Simulation(loaded.model, loaded.options).run_until(time);
  } catch (const RunError& error) {
    return fmt::format("{}: {}", name_of(error.kind()), error.what());
  }
  return "";
}

}  // namespace saltus::test::sbml
