// saltus._engine, which saltus/_engine.pyi describes. The package around it is what users see.

#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <saltus/frontend/report/comparison_files.hpp>
#include <saltus/frontend/report/comparison_text.hpp>
#include <saltus/frontend/report/text.hpp>
#include <saltus/frontend/sweeps/tables.hpp>

#include "calls.hpp"

namespace saltus::python {
namespace {

namespace nb = nanobind;

using Path = std::filesystem::path;
using Names = std::vector<std::string>;
using Numbers = std::vector<double>;

/// The names, and an array that has a copy of each column as a row.
nb::tuple table_of(const Rows& rows) {
  const std::size_t width = rows.names.size(), height = rows.size();
  auto* numbers = new double[rows.cells.size()];
  const nb::capsule owner(numbers, [](void* all) noexcept { delete[] static_cast<double*>(all); });
  for (std::size_t row = 0; row < height; ++row) {
    for (std::size_t k = 0; k < width; ++k) numbers[k * height + row] = rows.cells[row * width + k];
  }
  return nb::make_tuple(rows.names,
                        nb::ndarray<nb::numpy, double>(numbers, {width, height}, owner));
}

nb::dict dict_of(const auto& things, const auto& value_of) {
  nb::dict named;
  for (const auto& thing : things) named[thing.name.c_str()] = value_of(thing);
  return named;
}

nb::object failure_of(const std::optional<RunError>& error) {
  if (!error) return nb::none();
  return nb::make_tuple(error->what(), name_of(error->kind()), error->time());
}

Source load(const Path& path, const std::optional<std::string>& text, Names set, std::string record,
            std::string_view reactions) {
  Source source{{std::move(set), std::move(record), treatment_named(reactions)}};
  source.loaded =
      text ? load_model_text(*text, source.overrides, path) : load_model(path, source.overrides);
  return source;
}

/// Each of `values` is a parameter's place in the model's list, and a number for it.
Ran run_with(const Source& source, const std::vector<std::pair<std::size_t, double>>& values,
             const nb::dict& options, bool keeps_tables, bool wants_page) {
  const Changes changes(options);
  const nb::gil_scoped_release released;
  Experiment experiment = changes.applied_to(experiment_of(source.loaded));
  experiment.keeps_tables = keeps_tables;
  if (!keeps_tables && !wants_page) experiment.columns.clear();
  for (const auto& [place, value] : values) {
    const LoadedModel::Parameter& parameter = source.loaded.parameters.at(place);
    if (!parameter.variable || std::isnan(value)) {
      throw ModelError("the parameter '" + parameter.name + "' is not a number");
    }
    experiment.options.values.emplace_back(*parameter.variable, value);
  }
  return run(source, std::move(experiment), wants_page);
}

Compared compare_with(const Source& source, const nb::dict& options, Numbers slices,
                      double accuracy, std::optional<double> budget) {
  const Changes changes(options);
  const nb::gil_scoped_release released;
  return compare(source, changes, {std::move(slices), accuracy, budget});
}

Swept sweep_with(const Source& source, const nb::dict& options,
                 const std::vector<std::pair<std::string, Numbers>>& axes, Numbers baseline,
                 const std::vector<std::tuple<std::string, double, bool>>& precisions,
                 std::uint64_t most_replications, const std::optional<Path>& out) {
  const Changes changes(options);
  const nb::gil_scoped_release released;
  Sweep asked{.baseline = std::move(baseline), .most_replications = most_replications};
  for (const auto& [name, values] : axes) asked.axes.push_back({name, values});
  for (const auto& [report, half_width, is_relative] : precisions) {
    asked.precisions.push_back({report, half_width, is_relative});
  }
  return sweep(source, changes, std::move(asked), out);
}

void bind_source(nb::module_& module) {
  using Parameter = LoadedModel::Parameter;
  nb::class_<Source>(module, "Source")
      .def("text", [](const Source& it) { return it.loaded.text; })
      .def("parameters",
           [](const Source& it) {
             return dict_of(it.loaded.parameters, [](const Parameter& one) {
               return nb::make_tuple(
                   one.is_vector ? nb::cast(one.values) : nb::cast(one.values.at(0)),
                   one.variable.has_value());
             });
           })
      .def("run", run_with)
      .def("compare", compare_with, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
           nb::keep_alive<0, 1>())
      .def("sweep", sweep_with, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
           nb::arg().none());
  module.def("load", load, nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg(),
             nb::call_guard<nb::gil_scoped_release>());
  module.def("setting", setting_of);
}

nb::tuple log_of(const Ran& ran) {
  Rows log{{"time", "event"}};
  for (const auto& [time, label] : ran.results.log) {
    log.cells.insert(log.cells.end(), {time, static_cast<double>(label)});
  }
  return table_of(log);
}

void bind_ran(nb::module_& module) {
  nb::class_<Ran>(module, "Ran")
      .def("status", [](const Ran& it) { return name_of(it.results.status); })
      .def("failure", [](const Ran& it) { return failure_of(it.results.error); })
      .def("time", [](const Ran& it) { return it.results.time; })
      .def("reports",
           [](const Ran& it) {
             return dict_of(it.results.reports, [](const Estimate& one) { return one.value; });
           })
      .def("estimates",
           [](const Ran& it) {
             return dict_of(it.results.reports, [](const Estimate& one) {
               return nb::make_tuple(one.value, one.stdev, one.half_width, one.low, one.high,
                                     one.observations);
             });
           })
      .def("counts",
           [](const Ran& it) {
             return dict_of(it.results.events, [](const Results::Count& one) { return one.mean; });
           })
      .def("series", [](const Ran& it) { return table_of(it.results.series); })
      .def("replications", [](const Ran& it) { return table_of(it.results.replications); })
      .def("log", log_of)
      .def("notes",
           [](const Ran& it) {
             nb::dict notes;
             for (const auto& [name, rows] : it.notes) notes[name.c_str()] = table_of(rows);
             return notes;
           })
      .def("json",
           [](const Ran& it) { return summary_json({}, it.experiment, it.results, it.queues); })
      .def("text",
           [](const Ran& it, std::string_view model) {
             return summary_text(model, it.experiment, it.results) +
                    queues_text(it.queues, it.experiment);
           })
      .def("page", [](const Ran& it) { return it.page; });
}

void bind_compared(nb::module_& module) {
  nb::class_<Compared>(module, "Compared")
      .def("failure",
           [](const Compared& it) { return failure_of(it.comparison.next_event().results.error); })
      .def("json",
           [](const Compared& it) {
             return comparison_json(it.source->presentation().origin, it.comparison);
           })
      .def("page", &Compared::page, nb::call_guard<nb::gil_scoped_release>())
      .def("text", [](const Compared& it) {
        return comparison_text(it.source->loaded.name, it.comparison);
      });
}

void bind_swept(nb::module_& module) {
  nb::class_<Swept>(module, "Swept")
      .def("table", [](const Swept& it) { return table_of(sweep_rows(it.results)); })
      .def("page", &Swept::page, nb::call_guard<nb::gil_scoped_release>())
      .def("troubles",
           [](const Swept& it) {
             Names troubles;
             troubles.reserve(it.results.cells.size());
             for (const SweepCell& cell : it.results.cells) troubles.push_back(cell.trouble());
             return std::pair(failure_column(sweep_rows(it.results)), troubles);
           })
      .def("text", [](const Swept& it) {
        return sweep_text(it.presentation.origin.model, it.results, screenful_of_cells);
      });
}

}  // namespace
}  // namespace saltus::python

NB_MODULE(_engine, module) {
  using namespace saltus::python;
  const nb::exception<saltus::ModelError> model_error(module, "ModelError", PyExc_ValueError);
  const nb::exception<saltus::OutputError> output_error(module, "OutputError", PyExc_OSError);
  module.attr("version") = saltus::version();
  bind_source(module);
  bind_ran(module);
  bind_compared(module);
  bind_swept(module);
}
