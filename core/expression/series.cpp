#include <algorithm>
#include <saltus/core/expression/calculus.hpp>
#include <saltus/core/expression/rewrite.hpp>
#include <saltus/core/expression/series.hpp>

namespace saltus {

/// Writes each moving node as a steady combination of rows, so that only products, quotients and
/// functions cost a step. Steady offsets matter at order 0 alone, which the tape gives.
class Series::Builder {
 public:
  Builder(Series& series, std::span<const Expr> inputs, std::span<const Expr> outputs)
      : series_(series), wanted_(outputs.begin(), outputs.end()) {
    for (const Expr& input : inputs) {
      if (input.moves()) forms_[input.fingerprint()] = single(add_row(input));
    }
    for (const Expr& output : outputs) series_.outputs_.push_back(store(form_of(output)));
    // A slope is needed only up to the order before, so it may come later and read its function.
    for (std::size_t i = 0; i < series_.steps_.size(); ++i) {
      if (series_.steps_[i].kind != Kind::chain) continue;
      const std::uint32_t slope = row_of(partial(rows_[series_.steps_[i].out], 0));
      series_.steps_[i].b = slope;
    }
    for (const Step& step : series_.steps_) {
      series_.seeds_.push_back({step.out, want(rows_[step.out])});
    }
    series_.tape_ = Tape(inputs, wanted_);
    for (Term& term : series_.terms_) term.factor = series_.tape_.output(term.factor);
    for (Seed& seed : series_.seeds_) seed.source = series_.tape_.output(seed.source);
    series_.row_count_ = rows_.size();
  }

 private:
  struct Form {
    std::vector<std::pair<std::uint32_t, Expr>> terms;  ///< A row and its factor.
    bool offset = false;
  };

  /// Longer sums get a row of their own, or copying them upward would take quadratic time.
  static constexpr std::size_t most_terms = 8;

  static Form single(std::uint32_t row, const Expr& factor = 1) { return {{{row, factor}}}; }

  std::uint32_t add_row(const Expr& expr) {
    rows_.push_back(expr);
    return row_index_[expr.fingerprint()] = static_cast<std::uint32_t>(rows_.size() - 1);
  }

  std::uint32_t add_step(const Expr& expr, Kind kind, std::uint32_t a, std::uint32_t b) {
    if (const auto known = row_index_.find(expr.fingerprint()); known != row_index_.end()) {
      return known->second;
    }
    series_.steps_.push_back({kind, add_row(expr), a, b});
    return series_.steps_.back().out;
  }

  std::uint32_t want(const Expr& expr) {
    wanted_.push_back(expr);
    return static_cast<std::uint32_t>(wanted_.size() - 1);
  }

  Range store(const Form& form) {
    const auto first = static_cast<std::uint32_t>(series_.terms_.size());
    for (const auto& [row, factor] : form.terms) series_.terms_.push_back({row, want(factor)});
    std::sort(series_.terms_.begin() + first, series_.terms_.end(),
              [](const Term& a, const Term& b) { return a.row < b.row; });
    return {first, static_cast<std::uint32_t>(series_.terms_.size())};
  }

  std::uint32_t row_for(const Expr& expr, const Form& form) {
    const Range range = row_index_.contains(expr.fingerprint()) ? Range{} : store(form);
    return add_step(expr, Kind::sum, range.first, range.end);
  }

  std::uint32_t row_of(const Expr& expr) { return row_for(expr, form_of(expr)); }

  /// The expression as a factor times one row.
  std::pair<std::uint32_t, Expr> factored(const Expr& expr) {
    const Form form = form_of(expr);
    if (form.terms.size() == 1 && !form.offset) return form.terms.front();
    return {row_for(expr, form), 1};
  }

  Form form_of(const Expr& expr) {
    if (!expr.moves()) return {.offset = true};
    walk(
        expr,
        [&](const Expr& node) { return !node.moves() || forms_.contains(node.fingerprint()); },
        [&](const Expr& node) {
          Form form = analyse(node);
          if (form.terms.size() > most_terms) form = single(row_for(node, form));
          forms_[node.fingerprint()] = std::move(form);
        });
    return forms_.at(expr.fingerprint());
  }

  Form scaled(const Expr& expr, const Expr& by) {
    Form form = form_of(expr);
    for (auto& term : form.terms) term.second = term.second * by;
    return form;
  }

  static Form added(Form total, const Form& more) {
    total.offset |= more.offset;
    for (const auto& term : more.terms) {
      const auto same = std::find_if(total.terms.begin(), total.terms.end(),
                                     [&](const auto& old) { return old.first == term.first; });
      if (same == total.terms.end()) {
        total.terms.push_back(term);
      } else {
        same->second = same->second + term.second;
      }
    }
    return total;
  }

  Form product(const Expr& a, const Expr& b) {
    if (!a.moves()) return scaled(b, a);
    if (!b.moves()) return scaled(a, b);
    const auto [left, left_factor] = factored(a);
    const auto [right, right_factor] = factored(b);
    const Expr bare = rows_[std::min(left, right)] * rows_[std::max(left, right)];
    return single(add_step(bare, Kind::product, left, right), left_factor * right_factor);
  }

  Form analyse(const Expr& node) {
    const Expr& a = node.operands().front();
    const Expr& b = node.operands().back();
    switch (node.op()) {
      case Op::negate: return scaled(a, -1);
      case Op::add:
      case Op::subtract: {
        Form left = form_of(a);
        return added(std::move(left), scaled(b, partial(node, 1)));
      }
      case Op::square:
      case Op::multiply: return product(a, b);
      case Op::divide: {
        if (!b.moves()) return scaled(a, 1 / b);
        const std::uint32_t numerator = row_of(a);
        return single(add_step(node, Kind::quotient, numerator, row_of(b)));
      }
      default: {
        const std::uint32_t row = add_step(node, Kind::chain, row_of(a), 0);
        if (node.op() == Op::sqrt || node.op() == Op::power) series_.root_rows_.push_back(row);
        return single(row);
      }
    }
  }

  Series& series_;
  std::vector<Expr> wanted_;  ///< What the tape must compute.
  std::vector<Expr> rows_;
  ExprMap<std::uint32_t> row_index_;
  ExprMap<Form> forms_;
};

Series::Series(std::span<const Expr> inputs, std::span<const Expr> outputs) {
  const Builder builder(*this, inputs, outputs);
}

std::size_t Series::highest(Range range, const std::size_t* degrees) const {
  std::size_t degree = 0;
  for (const Term& term : terms_of(range)) degree = std::max(degree, degrees[term.row]);
  return degree;
}

void Series::spread_degrees(std::size_t* degrees) const {
  for (const Step& step : steps_) {
    std::size_t& degree = degrees[step.out];
    switch (step.kind) {
      case Kind::sum: degree = highest({step.a, step.b}, degrees); break;
      case Kind::product: degree = std::min(degrees[step.a] + degrees[step.b], unbounded); break;
      case Kind::quotient: degree = degrees[step.b] == 0 ? degrees[step.a] : unbounded; break;
      case Kind::chain: degree = degrees[step.a] == 0 ? 0 : unbounded; break;
    }
  }
}

}  // namespace saltus
