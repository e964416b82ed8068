#pragma once

#include <filesystem>
#include <memory>
#include <saltus/frontend/language/budget.hpp>
#include <saltus/frontend/language/load.hpp>
#include <saltus/frontend/language/names/names.hpp>
#include <saltus/frontend/language/names/parameters.hpp>
#include <typeindex>
#include <unordered_map>
#include <utility>

namespace saltus::language {

/// What the translation of one file shares.
class Translator {
 public:
  Translator(std::shared_ptr<const Source> text, Diagnostics& errors, LoadedModel& result)
      : source(std::move(text)), diagnostics(errors), loaded(result), model(result.model) {}
  Translator(const Translator&) = delete;
  Translator& operator=(const Translator&) = delete;

  /// The one object of a type, made on first use. Each topic keeps what it must remember in one.
  template <class Part>
  Part& part() {
    std::shared_ptr<void>& kept = parts_[typeid(Part)];
    if (!kept) kept = std::make_shared<Part>();
    return *static_cast<Part*>(kept.get());
  }

  std::shared_ptr<const Source> source;
  Diagnostics& diagnostics;
  LoadedModel& loaded;
  Model& model;
  Budget budget{diagnostics};
  Names names{*this};
  Parameters parameters{*this};

 private:
  std::unordered_map<std::type_index, std::shared_ptr<void>> parts_;
};

/// Calls the library, and gives a place in the file to what the library refuses.
template <class Call>
decltype(auto) blame(Span span, const Call& call) {
  try {
    return call();
  } catch (const ModelError& error) {
    throw Refusal{span, error.what()};
  }
}

}  // namespace saltus::language
