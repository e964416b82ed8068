#include <saltus/core/mode.hpp>
#include <saltus/frontend/language/bodies/bodies.hpp>
#include <saltus/frontend/language/processes/processes.hpp>
#include <saltus/frontend/language/values/evaluate.hpp>

namespace saltus::language {
namespace {

using Progress = Element::Progress;

/// Thrown to set aside a long chain of definitions until its far end has been worked out. So a
/// chain of any length fits on the stack.
struct Postponed {
  Element* first;
};

constexpr int deepest_chain = 200;

}  // namespace

Value Names::value_of(Element& element, Span use) {
  if (element.progress != Progress::done) work_out(element, use);
  if (element.symbol->kind != Symbol::Kind::param || element.value.vector) return element.value;
  return {translator_.parameters.current(element.value.number)};
}

void Names::work_out(Element& element, Span use) {
  if (element.progress == Progress::failed) throw Refusal{};
  if (element.progress == Progress::under_way) {
    refuse(use.empty() ? element.span : use, "'{}' is defined in terms of itself", element.name());
  }
  if (top_depth_ < 0) return work_out_from_top(element);
  if (translator_.budget.depth() > top_depth_ + deepest_chain) throw Postponed{&element};
  element.progress = Progress::under_way;
  try {
    element.value = define(element);
    element.progress = Progress::done;
  } catch (const Postponed&) {
    element.progress = Progress::waiting;
    throw;
  } catch (const Refusal&) {
    element.progress = Progress::failed;
    throw;
  }
}

void Names::work_out_from_top(Element& element) {
  top_depth_ = translator_.budget.depth();
  for (std::vector<Element*> pending{&element}; !pending.empty();) {
    try {
      pending.back()->progress = Progress::waiting;
      work_out(*pending.back(), {});
      pending.pop_back();
    } catch (const Postponed& postponed) {
      pending.back()->progress = Progress::under_way;
      pending.push_back(postponed.first);
    } catch (const Refusal&) {
      for (Element* needing : pending) needing->progress = Progress::failed;
      top_depth_ = -1;
      throw;
    }
  }
  top_depth_ = -1;
}

Value Names::define(Element& element) {
  switch (element.symbol->kind) {
    case Symbol::Kind::param: return translator_.parameters.define(element);
    case Symbol::Kind::let:
      return evaluate(*element.definition, {translator_, element.place, "a 'let'"});
    case Symbol::Kind::resource:
    case Symbol::Kind::store: return define_facility(element, translator_);
    case Symbol::Kind::body: return define_body(element, translator_);
    case Symbol::Kind::state: return {translator_.model.state(element.name())};
    case Symbol::Kind::mode: break;
  }
  std::vector<std::string> arms;
  arms.reserve(element.mode->arms.size());
  for (const syntax::Arm& arm : element.mode->arms) arms.emplace_back(arm.name);
  return {Mode(translator_.model, element.name(), std::move(arms)).variable(), {}, element.mode};
}

const Table& Names::table(Function& function) {
  if (!function.table)
    return function.table.emplace(read_table(*function.body, function.name, translator_));
  return *function.table;
}

}  // namespace saltus::language
