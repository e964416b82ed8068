#pragma once

#include <saltus/discrete/processes/watch.hpp>

namespace saltus {

/// Predicts one condition on curves, in an instance of its pattern, and wakes those in its line.
class Lookout {
 public:
  /// Whom it works for.
  class Post {
   public:
    /// The condition has just been met; this may add to the line.
    virtual void met(Lookout& lookout) = 0;

    /// The condition is not a number. It fails the run if anyone is waiting for it.
    virtual void undefined(Lookout& lookout) = 0;

   protected:
    ~Post() = default;
  };

  /// Makes the model of a pattern.
  static void declare(Model& model, const Expr& condition);

  /// With `is_close`, its one watch goes on at once if the condition proves to hold already.
  Lookout(Scheduler& scheduler, Post& post, const Question& question, bool is_close);

  bool holds() const;

  Line<Watch> line;

 private:
  class Predictor;

  Post& post_;
  const Pattern& pattern_;
  std::pmr::vector<Filling> inputs_;
  std::pmr::vector<Track> numbers_;
  Instance instance_;
};

}  // namespace saltus
