#include <sbml/conversion/ConversionProperties.h>
#include <sbml/packages/comp/extension/CompModelPlugin.h>
#include <sbml/packages/comp/extension/CompSBMLDocumentPlugin.h>
#include <sbml/packages/comp/validator/CompSBMLError.h>

#include <algorithm>
#include <map>
#include <saltus/frontend/language/file_error.hpp>
#include <saltus/frontend/sbml/translation/composition.hpp>
#include <saltus/frontend/sbml/translation/document.hpp>
#include <set>

namespace saltus::sbml {
namespace {

namespace fs = std::filesystem;

template <class Plugin>
Plugin* comp_of(::SBase& element) {
  return static_cast<Plugin*>(element.getPlugin("comp"));
}

/// Reads each imported file once, to refuse in it whatever is refused in the main one.
class Imports {
 public:
  void check(::SBMLDocument& document, const fs::path& path) {
    auto* plugin = comp_of<::CompSBMLDocumentPlugin>(document);
    if (plugin == nullptr) return;
    for (const auto* import : items(plugin->getListOfExternalModelDefinitions())) {
      const fs::path file = file_of(*import, path.parent_path());
      if (!seen_.insert(file).second) continue;
      const language::Source source(file.string(), language::read_model_file(file));
      try {
        check(*read_document(source), file);
      } catch (const Refusal& refusal) {
        report(source, refusal);
      }
    }
  }

  std::vector<fs::path> files() const { return {seen_.begin(), seen_.end()}; }

 private:
  static fs::path file_of(const ::ExternalModelDefinition& import, const fs::path& folder) {
    std::string name = import.getSource();
    std::replace(name.begin(), name.end(), '\\', '/');
    if (name.starts_with("file:")) name.erase(0, name.starts_with("file:///") ? 7 : 5);
    if (name.starts_with("//") || name.find(':') < name.find('/')) {
      refuse(&import,
             "'{}' imports '{}'; only local files are read. Save it beside the model, and give "
             "its name as the source",
             import.getId(), import.getSource());
    }
    std::error_code error;
    fs::path file = fs::canonical(folder / name, error);
    if (error || !fs::is_regular_file(file, error)) {
      refuse(&import, "'{}' imports '{}', but there is no such file", import.getId(),
             (folder / name).string());
    }
    return file;
  }

  std::set<fs::path> seen_;
};

/// The converter rescales a submodel's `time` but not its `rateOf`, and silently skips a formula
/// where that has come to hold more than a name. It does right by a function of `x` and `time`.
void disguise_rates(::ASTNode& root) {
  for (std::vector<::ASTNode*> open{&root}; !open.empty();) {
    ::ASTNode& node = *open.back();
    open.pop_back();
    for (unsigned i = 0; i < node.getNumChildren(); ++i) open.push_back(node.getChild(i));
    if (node.getType() != AST_FUNCTION_RATE_OF || node.getNumChildren() != 1) continue;
    node.setType(AST_FUNCTION);
    node.setName(relative_rate);
    node.addChild(new ::ASTNode(AST_NAME_TIME));
  }
}

/// Goes through the models that will be written out, and mends what the converter would get wrong.
class Submodels {
 public:
  /// Gives the number of elements that the model comes to.
  std::size_t prepare(::Model& model, int depth) {
    if (const auto known = sizes_.find(&model); known != sizes_.end()) return known->second;
    if (depth > limits::submodel_depth) {
      refuse(&model, "the model '{}' contains itself, or submodels are nested more than {} deep",
             model.getId(), limits::submodel_depth);
    }
    std::size_t size = 1;
    if (auto* plugin = comp_of<::CompModelPlugin>(model)) {
      for (::Submodel* submodel : items(plugin->getListOfSubmodels())) {
        size += prepare(model_of(*submodel), depth + 1);
        if (size <= limits::elements) continue;
        refuse(submodel, "the submodels come to more than {} elements", limits::elements);
      }
    }
    if (depth > 0) size += mend(model);
    return sizes_[&model] = size;
  }

 private:
  static ::Model& model_of(::Submodel& submodel) {
    ::SBMLDocument& document = *submodel.getSBMLDocument();
    ::SBase* found = comp_of<::CompSBMLDocumentPlugin>(document)->getModel(submodel.getModelRef());
    if (auto* import = dynamic_cast<::ExternalModelDefinition*>(found)) {
      found = import->getReferencedModel();
      if (found == nullptr) refuse_logged_errors(document);
    }
    if (found == nullptr) {
      refuse(&submodel, "the submodel '{}' is of the unknown model '{}'", submodel.getId(),
             submodel.getModelRef());
    }
    return static_cast<::Model&>(*found);
  }

  static std::size_t mend(::Model& model) {
    for (::Reaction* reaction : items(model.getListOfReactions())) {
      // The converter crashes on rescaling the time of a law that has no formula.
      if (!has_math(reaction->getKineticLaw())) reaction->unsetKineticLaw();
    }
    const std::unique_ptr<::List> elements(model.getAllElements());
    for (void* item : *elements) {
      auto* element = static_cast<::SBase*>(item);
      if (!has_math(element)) continue;
      disguise_rates(*const_cast<::ASTNode*>(element->getMath()));
      if (!element->getMath()->isWellFormedASTNode()) {
        refuse(element, "an operator in this formula has the wrong number of operands");
      }
    }
    return elements->getSize();
  }

  std::map<const ::Model*, std::size_t> sizes_;
};

}  // namespace

std::vector<fs::path> check_imports(::SBMLDocument& document, const fs::path& path) {
  Imports imports;
  imports.check(document, path);
  return imports.files();
}

void flatten(::SBMLDocument& document, const fs::path& path) {
  if (document.getPlugin("comp") == nullptr) return;
  document.setLocationURI("file:" + fs::absolute(path).string());
  document.getErrorLog()->clearLog();
  Submodels().prepare(*document.getModel(), 0);

  ::ConversionProperties properties;
  properties.addOption("flatten comp", true);
  properties.addOption("performValidation", false);  // It would refuse over units and notes.
  if (document.convert(properties) == LIBSBML_OPERATION_SUCCESS) return;
  document.getErrorLog()->remove(CompModelFlatteningFailed);  // It only announces the others.
  refuse_logged_errors(document);
  refuse(document.getModel(), "libSBML cannot write out the submodels");
}

}  // namespace saltus::sbml
