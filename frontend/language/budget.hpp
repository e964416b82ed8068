#pragma once

#include <cstddef>
#include <saltus/frontend/language/limits.hpp>
#include <saltus/frontend/language/syntax/diagnostics.hpp>
#include <string>

namespace saltus::language {

/// Holds the writing out of loops and functions to the limits. Passing one ends the reading.
class Budget {
 public:
  /// Counts one term, and one level of depth for as long as it lives.
  class Step {
   public:
    Step(Budget& budget, Span span) : budget_(budget) {
      budget.spend(1, span);
      if (++budget.depth_ > limits::depth) budget.refuse_depth(span);
    }
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;
    ~Step() { --budget_.depth_; }

   private:
    Budget& budget_;
  };

  /// Applies the tighter limit of a function's call for as long as it lives.
  class Call {
   public:
    Call(Budget& budget, Span name);
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call();

   private:
    Budget* outermost_of_;
  };

  explicit Budget(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  void spend(std::size_t terms, Span span) {
    terms_ += terms;
    if (terms_ > most_terms_) refuse_size(span);
  }
  void spend_rounds(double rounds, Span span);
  int depth() const { return depth_; }

 private:
  [[noreturn]] void refuse_depth(Span span);
  [[noreturn]] void refuse_size(Span span);
  [[noreturn]] void give_up(Span span, std::string message);

  Diagnostics& diagnostics_;
  std::size_t terms_ = 0;
  std::size_t most_terms_ = limits::terms;
  double rounds_ = 0;
  int depth_ = 0;
  Span call_;
};

}  // namespace saltus::language
