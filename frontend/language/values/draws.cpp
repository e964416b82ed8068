#include <algorithm>
#include <saltus/core/run.hpp>
#include <saltus/frontend/language/blocks/coder.hpp>
#include <saltus/frontend/language/syntax/walk.hpp>
#include <saltus/frontend/language/values/evaluate.hpp>

namespace saltus::language {
namespace {

/// One way to call a distribution.
struct Form {
  std::string_view name;
  std::array<std::string_view, 3> arguments;
  bool named_only;
  double (*draw)(Random&, const double*);

  std::vector<std::string_view> names() const {
    return {arguments.begin(), std::find(arguments.begin(), arguments.end(), "")};
  }
};

// clang-format off
constexpr Form forms[] = {
  {"uniform", {"low", "high"}, false, [](Random& r, const double* a) { return r.uniform(a[0], a[1]); }},
  {"integer", {"low", "high"}, false,
   [](Random& r, const double* a) { return static_cast<double>(r.integer(a[0], a[1])); }},
  {"normal", {"mean", "sd"}, false, [](Random& r, const double* a) { return r.normal(a[0], a[1]); }},
  {"poisson", {"mean"}, false,
   [](Random& r, const double* a) { return static_cast<double>(r.poisson(a[0])); }},
  {"bernoulli", {"p"}, false, [](Random& r, const double* a) { return r.bernoulli(a[0]) ? 1. : 0; }},
  {"binomial", {"n", "p"}, false,
   [](Random& r, const double* a) { return static_cast<double>(r.binomial(a[0], a[1])); }},
  {"triangular", {"low", "mode", "high"}, false,
   [](Random& r, const double* a) { return r.triangular(a[0], a[1], a[2]); }},
  {"beta", {"a", "b"}, false, [](Random& r, const double* a) { return r.beta(a[0], a[1]); }},
  {"exponential", {"mean"}, true,
   [](Random& r, const double* a) { return r.exponential(ByMean{a[0]}); }},
  {"exponential", {"rate"}, true,
   [](Random& r, const double* a) { return r.exponential(ByRate{a[0]}); }},
  {"lognormal", {"mean", "sd"}, true,
   [](Random& r, const double* a) { return r.lognormal(ByMeanAndSd{a[0], a[1]}); }},
  {"lognormal", {"mu", "sigma"}, true,
   [](Random& r, const double* a) { return r.lognormal(ByMuAndSigma{a[0], a[1]}); }},
  {"gamma", {"shape", "scale"}, true,
   [](Random& r, const double* a) { return r.gamma(ByShapeAndScale{a[0], a[1]}); }},
  {"gamma", {"mean", "sd"}, true,
   [](Random& r, const double* a) { return r.gamma(ByMeanAndSd{a[0], a[1]}); }},
  {"erlang", {"k", "mean"}, true, [](Random& r, const double* a) { return r.erlang({a[0], a[1]}); }},
  {"weibull", {"shape", "scale"}, true,
   [](Random& r, const double* a) { return r.weibull({a[0], a[1]}); }},
};
// clang-format on

/// One for each form, so that its draw is inlined.
template <std::size_t form>
Operation drawing_from(Stream stream) {
  return [stream](Run& run, Frame& /*frame*/, double* values) {
    values[0] = forms[form].draw(run[stream], values);
    return Flow::go_on;
  };
}

constexpr auto operations = []<std::size_t... form>(std::index_sequence<form...>) {
  return std::array{drawing_from<form>...};
}(std::make_index_sequence<std::size(forms)>());

struct StreamKeys {
  std::unordered_map<const Term*, std::uint64_t> of_draw;
};

const Form& form_of(const Term& call) {
  std::string ways;
  for (const Form& form : forms) {
    if (form.name != call.name) continue;
    const std::vector<std::string_view> names = form.names();
    const auto is_known = [&](const Term& argument) {
      return std::find(names.begin(), names.end(), argument.label) != names.end();
    };
    if (!form.named_only || (!call.operands.empty() &&
                             std::all_of(call.operands.begin(), call.operands.end(), is_known))) {
      return form;
    }
    ways += fmt::format("{}{}({} = ...{})", ways.empty() ? "" : " or ", form.name, names[0],
                        names.size() > 1 ? fmt::format(", {} = ...", names[1]) : "");
  }
  refuse(call.span, "tools disagree on the arguments of '{}', so name them: {}", call.name, ways);
}

Stream stream_of(const Term& call, const Context& context) {
  if (!context.may_draw) {
    refuse(call.span,
           "'{}' is a random draw, which cannot stand in {}; draw it in a block or an "
           "initial value, and keep it in a state",
           call.name, context.role);
  }
  const std::uint64_t key = context.translator.part<StreamKeys>().of_draw.at(&call);
  return context.translator.model.stream(mix_key(key, context.place.copy));
}

Value draw_number(const Term& call, const Context& context) {
  const Stream stream = stream_of(call, context);
  const Form& form = form_of(call);
  std::vector<Expr> arguments;
  for (const Term* argument : require_arguments(call, form.names())) {
    arguments.push_back(evaluate_number(*argument, context));
  }
  const Operation operation = operations[static_cast<std::size_t>(&form - forms)](stream);
  return {context.coder->call(operation, arguments, context.reached())};
}

Value draw_choice(const Term& call, const Context& context) {
  const Stream stream = stream_of(call, context);
  const std::vector<const Term*> given = require_arguments(call, {"values", "weights"});
  std::vector<Expr> arguments = entries_of(evaluate(*given[0], context));
  const std::vector<Expr> weights = entries_of(evaluate(*given[1], context));
  const std::size_t size = weights.size();
  if (size == 0 || size != arguments.size()) {
    refuse(call.span,
           "'choose' has {} values and {} weights; it needs as many of each, and at least one",
           arguments.size(), size);
  }
  arguments.insert(arguments.end(), weights.begin(), weights.end());
  const auto operation = [stream, size](Run& run, Frame& /*frame*/, double* values) {
    values[0] = run[stream].choose({values, size}, {values + size, size});
    return Flow::go_on;
  };
  return {context.coder->call(operation, arguments, context.reached())};
}

constexpr auto functions = [] {
  std::array<Builtin, std::size(forms) + 1> all{};
  for (std::size_t k = 0; k < std::size(forms); ++k) all[k] = {forms[k].name, draw_number};
  all.back() = {"choose", draw_choice};
  return all;
}();

bool is_draw(const Term& term) {
  return term.kind == Term::Kind::call &&
         std::any_of(functions.begin(), functions.end(),
                     [&](const Builtin& function) { return function.name == term.name; });
}

/// The draw as it is written, whatever its spacing.
std::string text_of(const Term& draw) {
  std::string text(draw.span);
  std::erase_if(text, [](char character) {
    return character == ' ' || character == '\t' || character == '\n';
  });
  return text;
}

}  // namespace

std::span<const Builtin> draw_functions() { return functions; }

void name_streams(const syntax::Declarations& declarations, Translator& translator) {
  auto& keys = translator.part<StreamKeys>().of_draw;
  std::unordered_map<std::string, std::uint64_t> occurrences;
  std::string owner;
  std::span<const syntax::Definition> states;  // Those of this declaration that are still to come.
  const auto at_declaration = [&](const syntax::Declaration& declaration) {
    owner.clear();
    states = {};
    std::visit(
        [&](const auto& form) {
          if constexpr (requires { form.label; }) owner = form.label;
          if constexpr (requires { form.name; }) owner = fmt::format("process {}", form.name);
          if constexpr (requires { form.target; })
            owner = fmt::format("value {}", form.target.name);
          if constexpr (requires { form.definitions; }) states = form.definitions;
        },
        declaration.form);
  };
  const auto at_term = [&](const Term& term) {
    if (!states.empty() && &term == &states[0].target) {
      owner = fmt::format("value {}", term.name);
      states = states.subspan(1);
    }
    if (!is_draw(term)) return;
    const std::string name =
        owner.empty() ? text_of(term) : fmt::format("{}: {}", owner, term.name);
    keys[&term] = mix_key(stream_key(name), occurrences[name]++);
  };
  syntax::walk(declarations, {.declaration = at_declaration, .term = at_term});
}

}  // namespace saltus::language
