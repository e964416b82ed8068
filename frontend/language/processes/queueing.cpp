#include <saltus/frontend/language/blocks/compile.hpp>
#include <saltus/frontend/language/processes/errand.hpp>
#include <saltus/frontend/language/processes/facilities.hpp>

// The statements that seize, release, put and take.
namespace saltus::language {
namespace {

/// Finds a facility in a run: the one whose number is known now, or else the one whose number a
/// block works out, as one more argument.
template <class Handle>
class Finder {
 public:
  Finder(std::shared_ptr<const std::vector<Handle>> all, const Expr& number,
         std::vector<Expr>& arguments)
      : all_(std::move(all)), place_(arguments.size()) {
    if (!number.is_constant()) {
      arguments.push_back(number);
    } else if (!all_->empty()) {
      known_ = (*all_)[static_cast<std::size_t>(number.value())];
    }
  }

  auto& operator()(const Run& run, const double* values) const {
    return run[known_ ? *known_ : (*all_)[static_cast<std::size_t>(values[place_])]];
  }

 private:
  std::optional<Handle> known_;
  std::shared_ptr<const std::vector<Handle>> all_;
  std::size_t place_;
};

Finder<Resource> find_resource(const Expr& number, std::vector<Expr>& arguments,
                               const Context& context) {
  return {context.translator.part<Facilities>().resources, number, arguments};
}

Finder<Store<Item>> find_store(const syntax::Reference& store, std::vector<Expr>& arguments,
                               const Context& context) {
  return {context.translator.part<Facilities>().stores,
          facility_number(store, Symbol::Kind::store, context), arguments};
}

/// Without `units`, it releases the latest claim.
void emit_release(const Expr& number, const std::optional<Expr>& units, const Context& context) {
  const Coder::Temporaries temporaries(*context.coder);
  std::vector<Expr> arguments;
  if (units) arguments.push_back(*units);
  const auto release = [find = find_resource(number, arguments, context),
                        has_units = units.has_value()](Run& run, Frame& frame, double* values) {
    Station& station = find(run, values);
    has_units ? station.release(Errand::of(frame), values[0]) : station.release(Errand::of(frame));
    return Flow::go_on;
  };
  context.coder->call(release, arguments);
}

/// Gives whether the request was granted. `given` is the units, key, preempt and timeout.
Expr emit_request(const Expr& number, const Expr& units, std::span<const Term* const> given,
                  const Context& context) {
  const auto value = [&](std::size_t k, double otherwise) {
    return given[k] != nullptr ? evaluate_number(*given[k], context) : Expr(otherwise);
  };
  const bool is_plain = std::count(given.begin(), given.end(), nullptr) == std::ssize(given);
  std::vector<Expr> arguments;
  if (!is_plain) arguments = {units, value(1, 0), value(2, 0), value(3, infinity)};
  const auto request = [find = find_resource(number, arguments, context), is_plain](
                           Run& run, Frame& frame, double* values) {
    Station& station = find(run, values);
    if (is_plain) return Errand::of(frame).request(station.make_claim(), infinity, values);
    const Request wanted{values[0], values[1], values[2] != 0, values[3]};
    return Errand::of(frame).request(station.make_claim(wanted), wanted.timeout, values);
  };
  return context.coder->call(request, arguments);
}

/// Refuses a number of values other than that of the store's first `put`.
void check_width(const syntax::Reference& store, std::size_t width, const Context& context) {
  const auto& puts = context.translator.part<Facilities>().first_put;
  const auto first = puts.find(store.name);
  if (first == puts.end() || first->second->values.size() == width) return;
  const std::size_t usual = first->second->values.size();
  refuse(store.span, "the items of '{}' have {} value{}, as on line {}, not {}", store.name, usual,
         usual == 1 ? "" : "s", context.translator.source->locate(first->second->store.span).line,
         width);
}

struct PendingPut final : Errand::Pending {
  PendingPut(Shelf<Item>& shelf, std::span<const double> values)
      : put(shelf, Item(values.begin(), values.end())) {}

  void end(Errand& errand, bool /*is_over*/) noexcept override {
    errand.scheduler().pool().destroy(this);
  }

  Shelf<Item>::Put put;
};

struct PendingTake final : Errand::Pending {
  PendingTake(Shelf<Item>& shelf, std::span<double> names) : take(shelf), values(names) {}

  // NOLINTNEXTLINE(bugprone-exception-escape): a take that is over has its item.
  void end(Errand& errand, bool is_over) noexcept override {
    if (is_over) std::copy_n(take.result().begin(), values.size(), values.begin());
    errand.scheduler().pool().destroy(this);
  }

  Shelf<Item>::Take take;
  std::span<double> values;
};

}  // namespace

void compile(const syntax::Seize& seize, Context& context) {
  Coder& coder = *context.coder;
  const Coder::Temporaries kept(coder);
  const std::vector<const Term*> given =
      match_arguments(seize.arguments, seize.resource.name, {"units", "key", "preempt", "timeout"});
  const Expr number =
      coder.snapshot(facility_number(seize.resource, Symbol::Kind::resource, context));
  const Expr units =
      given[0] != nullptr ? coder.snapshot(evaluate_number(*given[0], context)) : 1.0;
  if (seize.otherwise && given[3] == nullptr) {
    refuse(seize.resource.span, "'else' runs on giving up, and this request has no 'timeout'");
  }
  std::optional<Coder::Jump> give_up;
  {
    const Coder::Temporaries temporaries(coder);
    const Expr granted = emit_request(number, units, given, context);
    if (given[3] != nullptr) give_up = coder.jump_unless(granted);
  }
  if (seize.body) {
    compile_block(*seize.body, context);
    coder.set_statement(seize.resource.span);
    emit_release(number, units, context);
  }
  if (!give_up) return;
  const Coder::Jump done = coder.jump();
  coder.land(*give_up);
  if (seize.otherwise) compile_block(*seize.otherwise, context);
  coder.land(done);
}

void compile(const syntax::Release& release, Context& context) {
  const Coder::Temporaries temporaries(*context.coder);
  const Term* units = match_arguments(release.arguments, release.resource.name, {"units"})[0];
  const Expr number = facility_number(release.resource, Symbol::Kind::resource, context);
  emit_release(number,
               units != nullptr ? std::optional(evaluate_number(*units, context)) : std::nullopt,
               context);
}

void compile(const syntax::Put& put, Context& context) {
  const Coder::Temporaries temporaries(*context.coder);
  std::vector<Expr> arguments;
  for (const Term& value : put.values) {
    if (!value.label.empty()) refuse(value.label, "an item's values go by position, not by name");
    arguments.push_back(evaluate_number(value, context));
  }
  const auto offer = [find = find_store(put.store, arguments, context), width = put.values.size()](
                         Run& run, Frame& frame, double* values) {
    Errand& errand = Errand::of(frame);
    errand.scheduler().count_step("puts items");
    auto& pending =
        *errand.scheduler().pool().make<PendingPut>(find(run, values), std::span(values, width));
    return errand.wait(pending, [&] { return pending.put.run_alone(errand); });
  };
  check_width(put.store, put.values.size(), context);
  context.coder->call(offer, arguments);
}

void compile(const syntax::Take& take, Context& context) {
  Coder& coder = *context.coder;
  const Context before = context;
  std::vector<Variable> attributes;
  for (const Span name : take.names) {
    context.place = context.place.with(name, {attributes.emplace_back(coder.new_local())}, true);
  }
  const Coder::Temporaries temporaries(coder);
  std::vector<Expr> arguments(attributes.size(), 0.0);
  const auto fetch = [find = find_store(take.store, arguments, before), width = attributes.size()](
                         Run& run, Frame& frame, double* values) {
    Errand& errand = Errand::of(frame);
    auto& pending =
        *errand.scheduler().pool().make<PendingTake>(find(run, values), std::span(values, width));
    return errand.wait(pending, [&] { return pending.take.run_alone(errand); });
  };
  if (!attributes.empty()) check_width(take.store, attributes.size(), context);
  const std::uint32_t first = index_of_placeholder(coder.call(fetch, arguments).variable());
  for (std::size_t k = 0; k < attributes.size(); ++k) {
    coder.assign(attributes[k], placeholder(first + k));
  }
}

}  // namespace saltus::language
