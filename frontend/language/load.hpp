#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <saltus/core/model.hpp>
#include <saltus/core/observers/observations.hpp>
#include <saltus/core/options.hpp>
#include <saltus/discrete/reactions/treatment.hpp>
#include <saltus/frontend/language/file_error.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace saltus {

/// What is said beside a model file, as on the command line.
struct Overrides {
  /// Each is `name=value`, where the value is an expression. Derived parameters follow.
  std::vector<std::string> set;
  /// If not empty, replaces the file's columns. It is written as what follows `record`.
  std::string record;
  Treatment reactions = Treatment::as_declared;
};

/// A model, with what its file says about running and observing it.
struct LoadedModel {
  struct Parameter {
    std::string name;
    std::vector<double> values;  ///< One number, or a vector's entries row by row.
    bool is_vector = false;
    /// For `Options::values`. A vector has none, nor has a parameter that fixes the structure or
    /// a `run` default: load the file again to change those.
    std::optional<Variable> variable;
  };

  /// Read it through `run.observable(value)`.
  struct Curve {
    std::string name;
    Expr value;
  };

  struct Report {
    std::string name;
    /// At the end of a run. Not a number where nothing was observed.
    std::function<double(const Run&)> value;
  };

  /// A table's rows.
  struct Points {
    std::string name;
    std::vector<double> x, y;
  };

  struct Plot {
    std::vector<Curve> curves;
    std::vector<Points> tables;
    std::vector<Observations> tallies;  ///< Each keeps a histogram.
    std::optional<Curve> against;       ///< Time, if there is none.
  };

  struct MovingPoint {
    Curve x, y;
  };

  Model model;
  std::string name;                               ///< The path as given.
  std::string text;                               ///< Valid UTF-8.
  std::vector<std::filesystem::path> data_files;  ///< Those that it read, each once.
  std::vector<Parameter> parameters;

  Options options;  ///< With the file's `from`, `seed`, `warmup`, `rtol` and `atol`.
  std::optional<double> until;
  std::uint64_t replications = 1;
  /// It has derivatives and no `stop`, so only `until` can end a run.
  bool needs_until = false;
  /// What to print if it needs `until` and none is given.
  std::string until_error;

  std::vector<Curve> columns;  ///< Of the series: what `record` names, or else the states.
  std::optional<double> record_every;
  std::vector<Report> reports;
  std::vector<Plot> plots;
  std::vector<MovingPoint> animation;
  bool has_bodies = false;
};

/// Throws ModelFileError for errors in the file or the overrides, and ModelError if the file cannot
/// be read. Data files are looked for beside the model.
LoadedModel load_model(const std::filesystem::path& path, const Overrides& overrides = {});

/// The same for text. `path` names it in messages, and says where its data files are.
LoadedModel load_model_text(std::string_view text, const Overrides& overrides = {},
                            const std::filesystem::path& path = "model.sal");

}  // namespace saltus
