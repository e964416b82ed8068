#pragma once

#include <gmock/gmock.h>

#include <map>
#include <saltus/core/simulation.hpp>
#include <saltus/frontend/language/load.hpp>
#include <string>
#include <vector>

// Small SBML files, written part by part. `{formula}` in a part stands for its MathML.
namespace saltus::test::sbml {

using Parts = std::vector<std::string>;

struct EventText {
  std::string id, trigger;
  std::vector<std::pair<std::string, std::string>> assign;
  std::string delay, priority;
  bool persistent = true, initial_value = true, values_from_trigger = true;
};

std::string event(const EventText& text);
std::string constant(const std::string& id, double value);
std::string variable(const std::string& id, double value = 0);
std::string compartment(const std::string& id, double size);

/// `start` is the attribute of its initial value. `flags` may name "amount" and "boundary".
std::string species(const std::string& id, const std::string& compartment, const std::string& start,
                    const std::string& flags = "");

/// A side is empty, a species, or whole `<speciesReference>` elements.
std::string reaction(const std::string& id, const std::string& from, const std::string& to,
                     const std::string& law, bool reversible = false);

std::string rule(const std::string& id, const std::string& formula);
std::string rate(const std::string& id, const std::string& formula);
std::string initially(const std::string& id, const std::string& formula);
std::string function(const std::string& id, const std::string& lambda);

/// Puts each part into its `listOf...`.
std::string lists(const Parts& parts);

/// Replaces each `{formula}`.
std::string with_mathml(std::string text);

/// A whole file of Level 3 Version 2. `beside` follows the model.
std::string file(const Parts& parts, const std::string& beside = "");

/// A run of a file.
class Course {
 public:
  explicit Course(const std::string& text, const Overrides& overrides = {},
                  const std::function<void(Options&)>& adjust = {});
  Course(std::initializer_list<std::string> parts) : Course(file(parts)) {}
  explicit Course(LoadedModel loaded, const std::function<void(Options&)>& adjust = {});

  /// Runs on to a time, and reads a column.
  double at(double time, const std::string& column);

  /// The events so far, and the times of one.
  std::vector<std::string> order;
  std::map<std::string, std::vector<double>> times;

 private:
  LoadedModel loaded_;
  std::unique_ptr<Simulation> simulation_;
};

/// Why the file is refused; empty if it is not.
std::string refusal_of(const std::string& text, const Overrides& overrides = {});

/// "kind: message"; empty if the run does not fail by then.
std::string failure_by(double time, const std::string& text, const Overrides& overrides = {});

}  // namespace saltus::test::sbml
