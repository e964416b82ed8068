#include <algorithm>
#include <saltus/frontend/language/budget.hpp>
#include <utility>

namespace saltus::language {

Budget::Call::Call(Budget& budget, Span name)
    : outermost_of_(budget.call_.empty() ? &budget : nullptr) {
  if (outermost_of_ == nullptr) return;
  budget.call_ = name;
  budget.most_terms_ = std::min(limits::terms, budget.terms_ + limits::terms_in_a_call);
}

Budget::Call::~Call() {
  if (outermost_of_ == nullptr) return;
  outermost_of_->call_ = {};
  outermost_of_->most_terms_ = limits::terms;
}

void Budget::spend_rounds(double rounds, Span span) {
  rounds_ += rounds;
  if (rounds_ <= limits::rounds) return;
  give_up(span, fmt::format("this brings the rounds of the model's loops to {}; the limit is {}",
                            rounds_, limits::rounds));
}

void Budget::refuse_depth(Span span) {
  if (call_.empty()) {
    give_up(span, fmt::format("this lies more than {} operations deep, which is the limit",
                              limits::depth));
  }
  give_up(call_,
          fmt::format("written out, '{}' is more than {} operations deep, which is the limit; "
                      "a function may call itself only as often as constants decide",
                      call_, limits::depth));
}

void Budget::refuse_size(Span span) {
  if (most_terms_ == limits::terms) {
    give_up(span, fmt::format("written out, the model has more than {} terms, which is the limit",
                              limits::terms));
  }
  give_up(call_,
          fmt::format("written out, this call of '{}' has more than {} terms, which is the limit",
                      call_, limits::terms_in_a_call));
}

void Budget::give_up(Span span, std::string message) {
  diagnostics_.give_up({span, std::move(message)});
}

}  // namespace saltus::language
