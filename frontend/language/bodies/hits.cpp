#include <algorithm>
#include <saltus/core/owned.hpp>
#include <saltus/frontend/language/blocks/compile.hpp>
#include <saltus/frontend/language/bodies/cast.hpp>

namespace saltus::language {
namespace {

/// A name that a hit binds to one index of the body on one side.
struct BoundName {
  Span name;
  std::vector<double> values;  ///< For each of the side's bodies; if empty, they count from 1.
};

struct Side {
  Bodies bodies;
  std::vector<BoundName> bindings;
};

/// Where a handler leaves the hit for its block to pick up.
struct LastHit {
  std::optional<Owned<Hit>> handle;
};

bool is_unbound(const Term& index, const Context& context) {
  return index.kind == Term::Kind::name && index.operands.empty() && index.name != "pi" &&
         context.place.find(index.name) == nullptr &&
         !context.translator.names.declares(index.name);
}

Side group_side(const Term& term, Symbol& symbol, const Context& context) {
  const Bodies& group = bodies_of(group_element(term, symbol, context), context.translator);
  if (term.operands.size() == symbol.rank) return {group};
  const Term& index = term.operands.back();
  if (is_unbound(index, context)) return {group, {{index.name}}};
  const double number = evaluate_constant(index, context, "this index");
  return {blame(term.span, [&] { return member_of(group, term.name, number); })};
}

/// All the elements whose indices agree with those that are given.
Side family_side(const Term& term, Symbol& symbol, const Context& context) {
  std::vector<std::optional<double>> wanted;
  wanted.reserve(term.operands.size());
  for (const Term& index : term.operands) {
    wanted.push_back(is_unbound(index, context)
                         ? std::nullopt
                         : std::optional(evaluate_constant(index, context, "this index")));
  }
  std::vector<std::pair<Body, const Element*>> found;
  const auto offer = [&](Element* element) {
    for (std::size_t k = 0; element != nullptr && k < wanted.size(); ++k) {
      if (wanted[k].value_or(element->index[k]) != element->index[k]) return;
    }
    if (element != nullptr)
      found.emplace_back(bodies_of(*element, context.translator).first(), element);
  };
  if (wanted.size() == symbol.rank && std::count(wanted.begin(), wanted.end(), std::nullopt) == 0) {
    offer(symbol.find(constant_index(term, context)));
  } else {
    context.translator.budget.spend(symbol.elements.size(), term.span);
    std::for_each(symbol.elements.begin(), symbol.elements.end(), offer);
  }
  if (found.empty() && !symbol.elements.empty()) refuse(term.span, "there is no '{}'", term.span);
  std::sort(found.begin(), found.end(),
            [](const auto& a, const auto& b) { return a.first.id < b.first.id; });

  std::vector<Body> members;
  members.reserve(found.size());
  for (const auto& [body, element] : found) members.push_back(body);
  Side side{Bodies(members)};
  for (std::size_t k = 0; k < wanted.size(); ++k) {
    if (wanted[k]) continue;
    BoundName& binding = side.bindings.emplace_back(BoundName{term.operands[k].name});
    for (const auto& [body, element] : found) binding.values.push_back(element->index[k]);
  }
  return side;
}

Side side_of(const Term& term, const Context& context) {
  Symbol* symbol = body_symbol(term, context);
  if (symbol == nullptr && term.kind == Term::Kind::name &&
      !context.translator.names.declares(term.name)) {
    refuse_unknown_name(term, context);
  }
  const Cast& cast = context.translator.part<Cast>();
  const Span keyword =
      symbol == nullptr || symbol->elements.empty() ? "" : cast.keyword_of(*symbol->elements[0]);
  if (symbol == nullptr || keyword == "world")
    refuse(term.span, "'hit' takes balls and walls, and '{}' is neither", term.span);
  if (symbol->is_incomplete) throw Refusal{};
  const std::size_t given = term.operands.size();
  if (keyword == "balls" && (given == symbol->rank || given == symbol->rank + 1))
    return group_side(term, *symbol, context);
  if (keyword == "balls" || (given != 0 && given != symbol->rank)) {
    refuse(term.span, "'{}' has the wrong number of indices here", term.name);
  }
  return family_side(term, *symbol, context);
}

/// Gives the block its own copy of the impulse and the bound indices.
void bind(const Owned<Hit>& last, const Side& first, const Side& second, Span origin,
          Context& context) {
  const auto give = [&](Span name, auto value) {
    const auto read = [last, value = std::move(value)](Run& run, Frame& /*frame*/, double* values) {
      values[0] = value(run[last]);
      return Flow::go_on;
    };
    context.coder->set_statement(origin);
    context.place = context.place.with(name, {context.coder->call(read, {})});
  };
  give("impulse", [](const Hit& hit) { return hit.impulse; });
  for (const auto& [side, place] :
       {std::pair(&first, &Hit::first_index), std::pair(&second, &Hit::second_index)}) {
    for (const BoundName& binding : side->bindings) {
      if (context.place.find(binding.name) != nullptr) {
        refuse(binding.name, "'{0}' is bound twice; use two names, or a loop over '{0}'",
               binding.name);
      }
      give(binding.name, [values = binding.values, member = place](const Hit& hit) {
        return values.empty() ? static_cast<double>(hit.*member + 1) : values[hit.*member];
      });
    }
  }
}

}  // namespace

bool translate_hit(const syntax::Event& event, const Site& site) {
  const Term& call = event.trigger;
  Translator& translator = site.translator;
  if (event.kind != syntax::Event::Kind::when || call.kind != Term::Kind::call ||
      call.name != "hit" || translator.names.declares_function("hit")) {
    return false;
  }
  if (event.settle)
    refuse(call.span, "bodies come to rest by themselves, so a hit takes no 'settle'");
  const Context context = site.context("an index");
  const std::vector<const Term*> given = require_arguments(call, {"first", "second"});
  const Side first = side_of(*given[0], context);
  const Side second = side_of(*given[1], context);

  HitAction action;
  if (!event.body.empty()) {
    std::optional<Owned<Hit>>& kept = translator.part<LastHit>().handle;
    const Owned<Hit> last = kept ? *kept : kept.emplace(translator.model);
    const auto prelude = [&](Context& inner) { bind(last, first, second, call.span, inner); };
    action = [last, block = compile_action(event.body, call.span, site.place, translator, prelude)](
                 Run& run, const Hit& hit) {
      run[last] = hit;
      block(run);
    };
  }
  HitDeclaration declared =
      world_of(translator).on_hit(site.scope, first.bodies, second.bodies, std::move(action));
  if (!event.label.empty()) declared.named(event.label);
  return true;
}

}  // namespace saltus::language
