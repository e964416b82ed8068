#include <algorithm>
#include <saltus/continuous/bodies/engine/scene.hpp>
#include <saltus/core/simulation.hpp>
#include <saltus/frontend/language/blocks/compile.hpp>
#include <saltus/frontend/language/bodies/cast.hpp>
#include <saltus/frontend/language/syntax/walk.hpp>

namespace saltus::language {
namespace {

/// The arguments of one declaration, by name.
class Arguments {
 public:
  Arguments(const syntax::Declaration& declaration, Place place, Translator& translator,
            std::vector<std::string_view> names)
      : body_(std::get<syntax::Body>(declaration.form)),
        names_(std::move(names)),
        terms_(match_arguments(body_.arguments, declaration.keyword, names_)),
        context_{translator, std::move(place), "this vector; write its parts in brackets"} {}

  const Term* find(std::string_view name) const {
    return terms_[static_cast<std::size_t>(std::find(names_.begin(), names_.end(), name) -
                                           names_.begin())];
  }

  const Term& require(std::string_view name) const {
    if (find(name) == nullptr)
      refuse(body_.target.span, "'{}' needs a '{}'", body_.target.name, name);
    return *find(name);
  }

  Amount amount(const Term& term) const {
    Quantity quantity = compile_quantity(term, context_.place, context_.translator, "a body");
    Cast& cast = context_.translator.part<Cast>();
    cast.has_draws |= quantity.amount.expr() == nullptr;
    cast.reads.insert(cast.reads.end(), quantity.reads.begin(), quantity.reads.end());
    return std::move(quantity.amount);
  }

  std::optional<Amount> amount(std::string_view name) const {
    return find(name) != nullptr ? std::optional(amount(*find(name))) : std::nullopt;
  }

  Coordinates vector(std::string_view name) const {
    const Term* term = find(name);
    Coordinates parts;
    if (term == nullptr) return parts;
    if (term->kind == Term::Kind::vector) {
      for (const Term& part : term->operands) parts.push_back(amount(part));
    } else if (const Value value = evaluate(*term, context_); value.vector) {
      std::vector<Expr> entries;
      for (const Value& item : value.vector->items) entries.push_back(as_number(item, term->span));
      for (const Expr& leaf : leaves_of(entries))
        context_.translator.part<Cast>().reads.push_back(leaf.variable());
      parts.assign(entries.begin(), entries.end());
    }
    if (parts.empty()) refuse(term->span, "'{0}' is a vector, as in {0} = [1] or [1, 2]", name);
    return parts;
  }

  std::size_t count() const {
    const Term& term = require("count");
    const double count = evaluate_constant(term, context_, "a count of balls");
    if (!(count >= 0 && count < 0x1p53 && count == std::floor(count))) {
      refuse(term.span, "'count' is {}; it must be a whole number, 0 or more", count);
    }
    return static_cast<std::size_t>(count);
  }

  Edges edges() const {
    const Term* term = find("edges");
    if (term == nullptr || term->span == "reflect" || term->span == "reflecting")
      return Edges::reflecting;
    if (term->span != "periodic") refuse(term->span, "'edges' can be 'periodic' or 'reflecting'");
    return Edges::periodic;
  }

 private:
  const syntax::Body& body_;
  std::vector<std::string_view> names_;
  std::vector<const Term*> terms_;
  Context context_;
};

WorldOptions world_options(const syntax::Declaration& declaration, Translator& translator) {
  const Arguments given(declaration, {}, translator,
                        {"size", "edges", "gravity", "restitution", "friction", "drag"});
  return {given.vector("size"),
          given.edges(),
          given.vector("gravity"),
          given.amount("restitution").value_or(1),
          given.amount("friction").value_or(0),
          given.amount("drag").value_or(0)};
}

Bodies declare(const Element& element, Translator& translator) {
  const syntax::Declaration& declaration =
      *translator.part<Cast>().declarations.at(element.span.data());
  const auto arguments = [&](std::vector<std::string_view> names) {
    return Arguments(declaration, element.place, translator, std::move(names));
  };
  World& world = world_of(translator);
  if (declaration.keyword == "ball") {
    const Arguments given =
        arguments({"position", "radius", "velocity", "mass", "restitution", "fixed", "present"});
    return world.body(
        element.name(),
        {given.vector("position"), given.vector("velocity"), given.amount(given.require("radius")),
         given.amount("mass").value_or(1), given.amount("restitution"),
         given.amount("fixed").value_or(0), given.amount("present").value_or(1)});
  }
  if (declaration.keyword == "balls") {
    const Arguments given =
        arguments({"count", "radius", "temperature", "mass", "restitution", "from", "to"});
    return world.balls(element.name(),
                       {given.count(), given.amount(given.require("radius")),
                        given.amount("temperature").value_or(0), given.amount("mass").value_or(1),
                        given.amount("restitution"), given.vector("from"), given.vector("to")});
  }
  const Arguments given = arguments({"point", "normal", "from", "to", "restitution"});
  return world.wall(element.name(),
                    {given.vector("point"), given.vector("normal"), given.vector("from"),
                     given.vector("to"), given.amount("restitution")});
}

/// Marks that a declaration is under way, however that ends.
class Declaring {
 public:
  explicit Declaring(Cast& cast) : cast_(cast), before_(std::exchange(cast.is_declaring, true)) {}
  Declaring(const Declaring&) = delete;
  Declaring& operator=(const Declaring&) = delete;
  ~Declaring() { cast_.is_declaring = before_; }

 private:
  Cast& cast_;
  bool before_;
};

void refuse_bodies_in(const syntax::Declarations& declarations, Translator& translator,
                      bool in_loop) {
  const auto visit = [&](const syntax::Declaration& inner) {
    if (!std::holds_alternative<syntax::Body>(inner.form) || (in_loop && inner.keyword != "world"))
      return;
    translator.diagnostics.add(
        {inner.keyword, in_loop ? "a model has one 'world', so it cannot stand in a loop"
                                : "a body cannot stand in a mode; have a block set its 'present'"});
  };
  syntax::walk(declarations, {.declaration = visit});
}

}  // namespace

void note_bodies(const syntax::Declarations& declarations, Translator& translator) {
  Cast& cast = translator.part<Cast>();
  const auto note = [&](const syntax::Declaration& declaration) {
    if (const auto* body = std::get_if<syntax::Body>(&declaration.form)) {
      cast.declarations[body->target.span.data()] = &declaration;
      if (declaration.keyword == "world" && cast.world_declaration == nullptr)
        cast.world_declaration = &declaration;
    } else if (const auto* repeat = std::get_if<syntax::Repeat>(&declaration.form)) {
      refuse_bodies_in(repeat->body, translator, true);
    } else if (const auto* mode = std::get_if<syntax::Mode>(&declaration.form)) {
      for (const syntax::Arm& arm : mode->arms) refuse_bodies_in(arm.body, translator, false);
    }
  };
  syntax::walk(declarations, {.declaration = note});
  if (!cast.declarations.empty()) translator.diagnostics.throw_if_any();
}

World& world_of(Translator& translator) {
  Cast& cast = translator.part<Cast>();
  if (cast.world) return *cast.world;
  const syntax::Declaration* declaration = cast.world_declaration;
  const Span keyword =
      (declaration != nullptr ? declaration : cast.declarations.begin()->second)->keyword;
  if (cast.is_declaring) refuse(keyword, "the world cannot depend on its own bodies");
  const Declaring declaring(cast);
  WorldOptions options =
      declaration != nullptr ? world_options(*declaration, translator) : WorldOptions{};
  return cast.world.emplace(
      blame(keyword, [&] { return World(translator.model, std::move(options)); }));
}

Value define_body(const Element& element, Translator& translator) {
  Cast& cast = translator.part<Cast>();
  world_of(translator);
  if (cast.keyword_of(element) == "world") return {};
  const std::vector<Element*>& elements = translator.names.elements();
  if (!cast.declared.contains(&element) && (cast.is_declaring || elements.empty())) {
    refuse(element.span,
           "'{}' is read before it can exist: by a loop's range, an index, or an earlier body",
           element.name());
  }
  const Declaring declaring(cast);
  for (; !cast.declared.contains(&element) && cast.next_element < elements.size();
       ++cast.next_element) {
    const Element& next = *elements[cast.next_element];
    if (next.symbol->kind != Symbol::Kind::body || cast.keyword_of(next) == "world") continue;
    translator.diagnostics.attempt([&] {
      const Bodies bodies = blame(next.span, [&] { return declare(next, translator); });
      cast.declared.emplace(&next, bodies);
      cast.places.emplace_back(bodies.first().id, next.span);
    });
  }
  if (!cast.declared.contains(&element)) throw Refusal{};
  return {static_cast<double>(cast.declared.at(&element).first().id)};
}

const Bodies& bodies_of(Element& element, Translator& translator) {
  translator.names.value_of(element);
  return translator.part<Cast>().declared.at(&element);
}

void try_out_bodies(Translator& translator) {
  const Cast& cast = translator.part<Cast>();
  translator.loaded.has_bodies = cast.world.has_value();
  if (!cast.world || cast.has_draws) return;
  try {
    const Simulation trial(translator.model, translator.loaded.options);
  } catch (const physics::SceneError& error) {
    const auto is_earlier = [&](const auto& place) { return place.first <= error.culprit; };
    const Span span =
        error.culprit == physics::nobody
            ? cast.world_declaration->keyword
            : std::prev(std::partition_point(cast.places.begin(), cast.places.end(), is_earlier))
                  ->second;
    translator.diagnostics.give_up({span, error.what()});
  } catch (const ModelError&) {  // NOLINT(bugprone-empty-catch): the run itself will report it.
  }
}

void read_through_bodies(std::vector<Variable>& reads, Translator& translator) {
  const Cast& cast = translator.part<Cast>();
  const auto is_member = [&](Variable variable) { return cast.variables.contains(variable.id); };
  if (std::erase_if(reads, is_member) == 0) return;
  const auto is_state = [&](Variable variable) {
    return translator.model.info(variable).kind == VariableInfo::Kind::state;
  };
  std::copy_if(cast.reads.begin(), cast.reads.end(), std::back_inserter(reads), is_state);
}

}  // namespace saltus::language
