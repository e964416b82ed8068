#include <algorithm>
#include <bit>
#include <saltus/continuous/ode/taylor.hpp>

namespace saltus {
namespace {

constexpr auto reciprocals = [] {
  Row<double> values{};
  for (std::size_t k = 1; k < values.size(); ++k) values[k] = 1 / static_cast<double>(k);
  return values;
}();

/// A state's rate as the recurrence reads it. Most have two terms at most, which are looked up once
/// for all orders.
struct Rate {
  double* state;
  std::array<const double*, 2> rows;
  std::array<double, 2> factors;
  const Series::Term *rest, *end;

  void look_up(Row<double>& own, std::span<const Series::Term> terms, const double* registers,
               const Row<double>* all) {
    static constexpr Row<double> zeros{};
    state = own.data();
    rest = terms.data();
    end = rest + terms.size();
    for (std::size_t i = 2; i-- > 0;) {
      const bool used = end != rest;
      if (used) --end;
      rows[i] = used ? all[end->row].data() : zeros.data();
      factors[i] = used ? registers[end->factor] : 0;
    }
  }

  void integrate(std::size_t k, const double* registers, const Row<double>* all) const {
    double early = factors[0] * rows[0][k];
    for (const Series::Term* term = rest; term != end; ++term) [[unlikely]] {
      early = multiply_add(registers[term->factor], all[term->row][k], early);
    }
    const double scale = reciprocals[k + 1];
    state[k + 1] = multiply_add(factors[1] * scale, rows[1][k], early * scale);
  }
};

/// With the order known at compile time, a product is straight-line code.
template <std::size_t... Done>
[[gnu::flatten]] void next_orders(const Series& series, std::span<const Rate> rates,
                                  std::size_t order, const double* registers, Row<double>* rows,
                                  std::index_sequence<Done...> /*orders*/) {
  const auto next = [&](auto k) {
    series.advance(k, registers, rows);
    for (const Rate& rate : rates) rate.integrate(k, registers, rows);
    return k + 1 < order;
  };
  (void)((order > 1) && ... && next(std::integral_constant<std::size_t, Done + 1>()));
}

/// The states' series up to `order`, in the first rows of the result.
[[gnu::noinline]] Row<double>* expand(const Launch& launch, std::size_t order) {
  const Series& series = launch.variant.series;
  const std::size_t size = launch.size();
  const std::span<Track* const> moving = launch.inputs.moving();
  double* registers = launch.registers;
  auto* rows = launch.kernel.workspace().take<Row<double>>(series.row_count());
  for (std::size_t i = 0; i < size; ++i) registers[i] = rows[i][0] = moving[i]->constant;
  for (std::size_t i = size; i < moving.size(); ++i) {
    const Segment& curve = moving[i]->segment;
    curve.expand(curve.is_constant() ? 0 : launch.kernel.time() - curve.origin, 1, order, rows[i]);
    registers[i] = rows[i][0];
  }
  series.tape().run(registers);
  series.seed(registers, rows);
  std::array<Rate, most_taylor_states> rates;
  for (std::size_t i = 0; i < size; ++i) {
    rows[i][1] = registers[series.tape().output(i)];
    rates[i].look_up(rows[i], series.terms(i), registers, rows);
  }
  next_orders(series, {rates.data(), size}, order, registers, rows,
              std::make_index_sequence<max_degree - 1>());
  return rows;
}

void keep(const Launch& launch, const Row<double>* rows, std::size_t order) {
  for (std::size_t i = 0; i < launch.size(); ++i) {
    launch.storage[i] = rows[i];
    launch.set_polynomial(i, {launch.storage[i].data(), order + 1});
  }
}

/// x^(-1/n) to within 6%, from the fact that a double's bits are nearly its logarithm.
double inverse_root(double x, std::size_t n) {
  constexpr auto one = std::bit_cast<std::int64_t>(1.0);
  const auto logarithm = static_cast<double>(std::bit_cast<std::int64_t>(x) - one);
  return std::bit_cast<double>(one - static_cast<std::int64_t>(logarithm * reciprocals[n]));
}

/// The length at which the last two terms reach the error allowed at each state's value; infinite
/// if they vanish.
template <class Allowed>
double length_for(const Allowed& allowed, std::span<const Row<double>> states, std::size_t order) {
  double last = 0, before = 0, total = 0;
  for (const Row<double>& terms : states) {
    const double weight = 1 / allowed(terms[0]);
    last = std::max(last, std::abs(terms[order]) * weight);
    before = std::max(before, std::abs(terms[order - 1]) * weight);
    total += terms[1] + terms[order] + terms[order - 1];
  }
  if (!std::isfinite(total + last + before)) return 0;
  if (last + before < std::numeric_limits<double>::min()) return infinity;
  return 0.9 * std::min(inverse_root(last, order), inverse_root(before, order - 1));
}

// An error as large as the motion would carry a state that is dying away across its limit.
double length_from_tail(const Launch& launch, const Row<double>* rows, std::size_t order,
                        double last_length) {
  constexpr double share_of_motion = 1e-6;
  const Tolerance& tolerance = launch.kernel.options().tolerance;
  const std::span states(rows, launch.size());
  const double length = length_for([&](double x) { return tolerance.at(x); }, states, order);
  double scale = 0;
  for (const Row<double>& terms : states) {
    const double allowed = share_of_motion * std::abs(terms[1]) * std::min(length, last_length);
    if (!(allowed < tolerance.at(terms[0]))) return length;
    scale = std::max(scale, allowed / tolerance.at(terms[0]));
  }
  if (scale < 1e-280) return length;
  const auto finer = [&](double x) { return scale * tolerance.at(x) + epsilon * std::abs(x); };
  return std::min(length, length_for(finer, states, order));
}

/// A series can have gaps or hidden singularities, so that its tail says too little.
bool fits_at_end(const Launch& launch, const Row<double>* rows, std::size_t order, double length) {
  const std::span<Track* const> moving = launch.inputs.moving();
  std::array<double, most_taylor_states> slopes;
  for (std::size_t i = 0; i < launch.size(); ++i) {
    const Local end = local_at({rows[i].data(), order + 1}, length);
    launch.registers[i] = end.value;
    slopes[i] = end.slope;
  }
  for (std::size_t i = launch.size(); i < moving.size(); ++i) {
    launch.registers[i] = moving[i]->segment.value_at(launch.kernel.time() + length);
  }
  const Tape& tape = launch.variant.series.tape();
  tape.rerun(launch.registers);
  for (std::size_t i = 0; i < launch.size(); ++i) {
    const double error =
        (launch.registers[tape.output(i)] - slopes[i]) * length * reciprocals[order];
    const double size = std::max(std::abs(rows[i][0]), std::abs(launch.registers[i]));
    if (!(std::abs(error) <= launch.kernel.options().tolerance.at(size) && size < infinity)) {
      return false;
    }
  }
  return true;
}

/// One state whose rate is a combination of its inputs needs no recurrence: y' = v, term by term.
bool integrate_inputs(const Launch& launch, std::size_t order) {
  const Series& series = launch.variant.series;
  const std::span<Track* const> moving = launch.inputs.moving();
  for (std::size_t i = 0; i < moving.size(); ++i) {
    launch.registers[i] = moving[i]->segment.value_at(launch.kernel.time());
  }
  series.tape().run(launch.registers);
  Row<double>& terms = launch.storage[0];
  terms = {moving[0]->constant, launch.registers[series.tape().output(0)]};
  for (std::size_t i = 1; i < moving.size(); ++i) {
    const double factor = series.factor(0, i, launch.registers);
    if (factor == 0) continue;
    Row<double> shifted;
    const Polynomial rate = moving[i]->segment.polynomial_at(launch.kernel.time(), shifted);
    for (std::size_t k = 1; k < std::min(rate.size(), order); ++k) {
      terms[k + 1] += factor * reciprocals[k + 1] * rate[k];
    }
  }
  if (!std::isfinite(terms[1] + terms[order])) return false;
  launch.set_polynomial(0, {terms.data(), order + 1});
  return true;
}

bool is_at_rest(const Launch& launch, const Row<double>* rows) {
  const std::span<Track* const> moving = launch.inputs.moving();
  for (std::size_t i = 0; i < moving.size(); ++i) {
    if (i < launch.size() ? rows[i][1] != 0 : !moving[i]->segment.is_constant()) return false;
  }
  return true;
}

}  // namespace

bool solve_as_polynomial(const Launch& launch) {
  const Series& series = launch.variant.series;
  const std::span<Track* const> moving = launch.inputs.moving();
  auto* degrees = launch.kernel.workspace().take<std::size_t>(series.row_count());
  for (std::size_t i = 0; i < moving.size(); ++i) degrees[i] = moving[i]->segment.degree();
  std::size_t order = 1;
  for (std::size_t round = 0; round < launch.size(); ++round) {
    series.spread_degrees(degrees);
    for (std::size_t i = 0; i < launch.size(); ++i) {
      order = std::max(order, degrees[i] = series.degree(i, degrees) + 1);
    }
  }
  if (order > max_degree) return false;
  if (launch.size() == 1 && series.is_affine()) return integrate_inputs(launch, order);
  const Row<double>* rows = expand(launch, order);
  for (std::size_t i = 0; i < launch.size(); ++i) {
    if (!std::isfinite(rows[i][1] + rows[i][order])) return false;
  }
  keep(launch, rows, order);
  return true;
}

std::size_t taylor_order(const Tolerance& tolerance) {
  return static_cast<std::size_t>(std::clamp(1 - 0.95 * std::log(tolerance.relative), 6.0, 24.0));
}

[[gnu::flatten]] double step_by_taylor(const Launch& launch, std::size_t order,
                                       double last_length) {
  constexpr int most_attempts = 80;
  const Row<double>* rows = expand(launch, order);
  double length = length_from_tail(launch, rows, order, last_length);
  if (!(length > 0 && length < infinity) && is_at_rest(launch, rows)) return infinity;
  if (length == infinity) length = std::min(16 * last_length, 1e100);
  if (length == 0) return 0;
  for (const std::uint32_t row : launch.variant.series.root_rows()) {
    length = std::min(length, first_root({rows[row].data(), order}, length));
  }
  for (int attempt = 0; attempt < most_attempts; ++attempt) {
    if (fits_at_end(launch, rows, order, std::min(length, launch.longest))) {
      keep(launch, rows, order);
      return length;
    }
    length = std::min(length, launch.longest) * (attempt == 0 ? 0.75 : 0.4);
  }
  return 0;
}

}  // namespace saltus
