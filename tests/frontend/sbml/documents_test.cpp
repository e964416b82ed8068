#include <fmt/core.h>

#include <cmath>

#include "files.hpp"
#include "support/scratch.hpp"

namespace saltus::test::sbml {
namespace {

using namespace testing;

std::string submodel(const std::string& id, const std::string& model,
                     const std::string& more = "") {
  return fmt::format("<comp:submodel comp:id='{}' comp:modelRef='{}' {}/>", id, model, more);
}

std::string definition(const std::string& id, const Parts& parts) {
  return fmt::format("<comp:modelDefinition id='{}'>{}</comp:modelDefinition>", id, lists(parts));
}

std::string importing(const std::string& source) {
  return file(
      {submodel("part", "other")},
      lists({"<comp:externalModelDefinition comp:id='other' comp:source='" + source + "'/>"}));
}

std::string replaced(std::string text, const std::string& old, const std::string& fresh) {
  return text.replace(text.find(old), old.size(), fresh);
}

std::string growth() { return file({variable("x", 1), rate("x", "x")}); }

std::string refusal_of_file(const std::string& path) {
  try {
    load_model(path);
  } catch (const ModelFileError& error) {
    return error.what();
  }
  return "";
}

TEST(SbmlLevels, LevelOneHasFormulasAsText) {
  const std::string text = R"(<?xml version='1.0' encoding='UTF-8'?>
    <sbml xmlns='http://www.sbml.org/sbml/level1' level='1' version='2'><model name='m'>
      <listOfCompartments><compartment name='cell'/></listOfCompartments>
      <listOfSpecies><species name='S' compartment='cell' initialAmount='4'/></listOfSpecies>
      <listOfParameters>
        <parameter name='y' value='0'/><parameter name='z' value='0'/>
      </listOfParameters>
      <listOfRules>
        <parameterRule name='y' formula='log(S) + log10(100) + sqr(3)'/>
        <parameterRule name='z' formula='pow(2, 3)' type='rate'/>
      </listOfRules>
      <listOfReactions><reaction name='r'>
        <listOfReactants>
          <speciesReference species='S' stoichiometry='1' denominator='2'/>
        </listOfReactants>
        <kineticLaw formula='k * S'>
          <listOfParameters><parameter name='k' value='2'/></listOfParameters>
        </kineticLaw>
      </reaction></listOfReactions>
    </model></sbml>)";
  Course course(text, {});
  EXPECT_NEAR(course.at(1, "[S]"), 4 / M_E, 1e-9);
  EXPECT_NEAR(course.at(1, "y"), std::log(4) - 1 + 2 + 9, 1e-9);
  EXPECT_NEAR(course.at(1, "z"), 8, 1e-9);
}

TEST(SbmlLevels, LevelTwoHasDefaultsAndStoichiometryMath) {
  Course course(with_mathml(R"(<?xml version="1.0" encoding="UTF-8"?>
    <sbml xmlns="http://www.sbml.org/sbml/level2" level="2" version="1"><model>
      <listOfCompartments><compartment id="point" spatialDimensions="0"/></listOfCompartments>
      <listOfSpecies><species id="S" compartment="point" initialAmount="0"/></listOfSpecies>
      <listOfParameters><parameter id="seen" value="0" constant="false"/></listOfParameters>
      <listOfReactions><reaction id="r">
        <listOfProducts><speciesReference species="S">
          <stoichiometryMath>{2 * time}</stoichiometryMath>
        </speciesReference></listOfProducts>
        <kineticLaw>{1}</kineticLaw>
      </reaction></listOfReactions>
      <listOfEvents><event>
        <trigger>{time == 0 || time == 2}</trigger><delay>{1}</delay>
        <listOfEventAssignments>
          <eventAssignment variable="seen">{S + 1}</eventAssignment>
        </listOfEventAssignments>
      </event></listOfEvents>
    </model></sbml>)"),
                {});
  EXPECT_NEAR(course.at(4, "seen"), 5, 1e-12);
  EXPECT_THAT(course.times["event 1"], ElementsAre(3));
}

TEST(SbmlFiles, ReadTheSameHoweverTheyWereSaved) {
  const std::string text = growth();
  std::string windows;
  for (const char letter : text) windows += letter == '\n' ? "\r\n" : std::string(1, letter);
  for (const std::string& variant :
       {"\xEF\xBB\xBF" + text, windows, text.substr(text.find("<sbml")),
        replaced(text, " encoding='UTF-8'", ""),
        replaced(replaced(text, "UTF-8", "ISO-8859-1"), "id='main'", "name='caf\xE9'"),
        replaced(text, "<model id='main'>", "<model><notes>not XHTML</notes>")}) {
    EXPECT_NEAR(Course(variant, {}).at(1, "x"), M_E, 1e-9) << variant;
  }
}

TEST(SbmlSubmodels, KeepTheirOwnTime) {
  Course course(
      file({constant("slow", 10), submodel("a", "clock", "comp:timeConversionFactor='slow'")},
           lists({definition("clock", {variable("x"), rate("x", "3"), variable("speed"),
                                       rule("speed", "rateOf(x)")})})),
      {});
  EXPECT_NEAR(course.at(20, "a__x"), 6, 1e-12);
  EXPECT_NEAR(course.at(20, "a__speed"), 3, 1e-12);
}

TEST(SbmlSubmodels, AreImportedFromBesideTheFileThatNamesThem) {
  const Scratch scratch;
  std::filesystem::create_directory(scratch.path("my parts"));
  scratch.write("model.xml", importing("my parts/middle.xml"));
  scratch.write("my parts/middle.xml", importing("file:inner.xml"));
  scratch.write("my parts/inner.xml", growth());
  EXPECT_NEAR(Course(load_model(scratch.path("model.xml"))).at(1, "part__part__x"), M_E, 1e-9);
  EXPECT_THAT(load_model(scratch.path("model.xml")).data_files, SizeIs(2));

  scratch.write("my parts/inner.xml", replaced(growth(), "value='1'", "value='one'"));
  EXPECT_THAT(refusal_of_file(scratch.path("model.xml")), HasSubstr("inner.xml:5:1: invalid SBML"));
  scratch.write("my parts/inner.xml", importing("middle.xml"));
  EXPECT_THAT(refusal_of_file(scratch.path("model.xml")), HasSubstr("contains itself"));
}

TEST(SbmlSubmodels, ComeFromLocalFilesOnly) {
  for (const char* source :
       {"https://models.invalid/a.xml", "urn:miriam:a", "file://models.invalid/a.xml"}) {
    EXPECT_THAT(refusal_of(importing(source)), HasSubstr("only local files are read")) << source;
  }
  EXPECT_THAT(refusal_of(importing("absent.xml")), HasSubstr("no such file"));
}

TEST(SbmlRefusals, AnXmlEntityIsNeverRead) {
  const Scratch scratch;
  scratch.write("name.txt", "x");
  const std::string doctype =
      "<!DOCTYPE sbml [<!ENTITY name SYSTEM '" + scratch.path("name.txt") + "'>]><sbml";
  EXPECT_THAT(refusal_of(replaced(replaced(growth(), "<ci> x ", "<ci>&name;"), "<sbml", doctype)),
              HasSubstr("invalid SBML"));
}

TEST(SbmlRefusals, NameWhatIsNotSimulated) {
  EXPECT_THAT(refusal_of(file({variable("x"), "<algebraicRule>{x - 1}</algebraicRule>"})),
              StartsWith("model.xml:8:1: this is an algebraic rule"));
  const std::string fast = file({"<reaction id='r' reversible='true' fast='true'/>"});
  EXPECT_THAT(
      refusal_of(replaced(replaced(fast, "version2", "version1"), "version='2'", "version='1'")),
      HasSubstr("'r' is a fast reaction"));
  const auto with_package = [](const std::string& name, const std::string& required,
                               const Parts& parts) {
    return replaced(
        file(parts), "<sbml",
        fmt::format("<sbml xmlns:{0}='http://www.sbml.org/sbml/level3/version1/{0}/version1' "
                    "{0}:required='{1}'",
                    name, required));
  };
  EXPECT_THAT(refusal_of(with_package("qual", "true", {})), HasSubstr("package 'qual'"));
  EXPECT_THAT(refusal_of(with_package("distrib", "true", {})), HasSubstr("package 'distrib'"));
  EXPECT_EQ(refusal_of(with_package("layout", "false", {})), "");
  EXPECT_THAT(
      refusal_of(replaced(with_package("fbc", "false", {}), "</model>",
                          "<fbc:listOfObjectives><fbc:objective/></fbc:listOfObjectives></model>")),
      HasSubstr("package 'fbc'"));
}

TEST(SbmlRefusals, NameWhatIsMissingOrContradictory) {
  const std::string cell = compartment("cell", 1), s = species("S", "cell", "initialAmount='1'");
  const std::vector<std::pair<Parts, std::string>> cases{
      {{variable("speed"), rate("speed", "sped")}, "unknown name 'sped'; did you mean 'speed'?"},
      {{variable("x"), rate("x", "f(x)")}, "unknown function 'f'"},
      {{variable("x"), function("f", "a, a"), rate("x", "f(x, x)")}, "'f' takes 1 arguments"},
      {{variable("x"), function("f", "a, f(a)"), rate("x", "f(x)")}, "a function calls itself"},
      {{variable("x"), variable("y"), rule("x", "y"), rule("y", "x")}, "in terms of itself"},
      {{variable("x"), initially("x", "x + 1")}, "in terms of itself"},
      {{variable("x"), constant("x", 1)}, "'x' is declared twice"},
      {{variable("x"), rate("x", "1"), rule("x", "2")}, "'x' has two rules"},
      {{constant("x", 1), rate("x", "1")}, "'x' is constant"},
      {{variable("x"), "<parameter id='k' constant='true'/>", rate("x", "k")}, "--set k="},
      {{cell, s, reaction("r", "S", "", "1"), rate("S", "1")}, "both a rule and the reaction 'r'"},
      {{cell, s, replaced(reaction("r", "S", "", "1"), "{1}", "")}, "'r' has no kinetic law"}};
  for (const auto& [parts, message] : cases)
    EXPECT_THAT(refusal_of(file(parts)), HasSubstr(message));
  EXPECT_THAT(refusal_of(growth().substr(0, 400)), HasSubstr("invalid SBML"));
  EXPECT_THAT(refusal_of(""), StartsWith("model.xml"));
  EXPECT_THAT(refusal_of("<html/>"), HasSubstr("this is not SBML"));
}

TEST(SbmlRefusals, ANumberIsReadWholeOrNotAtAll) {
  const auto with = [](const std::string& number) {
    return replaced(file({variable("x"), rule("x", "y")}), "<ci> y </ci>", number);
  };
  EXPECT_THAT(refusal_of(with("<cn> 1,5 </cn>")), HasSubstr("'1,5' is not a number"));
  EXPECT_THAT(refusal_of(with("<cn type='integer'>1.5</cn>")), HasSubstr("not a whole number"));
  EXPECT_EQ(Course(with("<cn>\n+1.5E+2\n</cn>"), {}).at(0, "x"), 150);
  EXPECT_EQ(Course(with("<cn type='e-notation'> 3 <sep/> -1 </cn>"), {}).at(0, "x"), 0.3);
  EXPECT_EQ(Course(with("<cn type='rational'> -3 <sep/> 4 </cn>"), {}).at(0, "x"), -0.75);
}

TEST(SbmlRefusals, NameABadOption) {
  EXPECT_THAT(refusal_of(growth(), {.set = {"y=1"}}), HasSubstr("cannot set 'y': unknown name"));
  EXPECT_THAT(refusal_of(growth(), {.set = {"x=1+"}}), HasSubstr("'1+' is not a formula"));
  EXPECT_THAT(refusal_of(growth(), {.set = {"x=fast"}}),
              HasSubstr("cannot set 'x': unknown name 'fast'"));
  EXPECT_THAT(refusal_of(growth(), {.record = "[x]"}), HasSubstr("'x' is not a species"));
  EXPECT_THAT(refusal_of(growth(), {.record = "x, (x"}), HasSubstr("is not a formula"));
}

TEST(SbmlRefusals, StopAtTheLimits) {
  std::string deep = "<ci>x</ci>";
  for (int i = 0; i < 1000; ++i) deep.insert(0, "<apply><sin/>").append("</apply>");
  EXPECT_THAT(refusal_of(replaced(growth(), "<ci> x </ci>", deep)),
              HasSubstr("more than 1000 deep"));

  std::string wide = "<apply><plus/>";
  for (int i = 0; i < 10'000; ++i) wide += "<pi/>";
  EXPECT_THAT(refusal_of(replaced(growth(), "<ci> x </ci>", wide + "</apply>")),
              HasSubstr("more than 10000 operands"));

  Parts models{definition("m0", {variable("x")})};
  for (int i = 1; i < 40; ++i) {
    const std::string inner = fmt::format("m{}", i - 1);
    models.push_back(
        definition(fmt::format("m{}", i), {submodel("a", inner), submodel("b", inner)}));
  }
  EXPECT_THAT(refusal_of(file({submodel("top", "m39")}, lists(models))),
              HasSubstr("submodels come to more than"));
}

}  // namespace
}  // namespace saltus::test::sbml
