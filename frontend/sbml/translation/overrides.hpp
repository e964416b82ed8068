#pragma once

#include <saltus/frontend/sbml/translation/values.hpp>

namespace saltus::sbml {

/// Replaces an initial value, from `name=formula`. A species is `S` for its amount and `[S]` for
/// its concentration.
void apply_setting(std::string_view setting, SymbolTable& symbols);

/// Gives the model the columns that `record` names, or else all that varies; and as its reports,
/// their values at the end.
void choose_columns(const std::string& record, const SymbolTable& symbols, Values& values,
                    LoadedModel& loaded);

}  // namespace saltus::sbml
