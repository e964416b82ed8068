#pragma once

#include <saltus/discrete/processes/watch.hpp>

namespace saltus {

/// Predicts one condition on curves, in an instance of its pattern, and wakes those in its line.
class Lookout {
 public:
  /// What counts as met as it starts, besides a condition that holds just after.
  enum class Start : std::uint8_t {
    plain,
    arrival,  ///< One that holds only now, as the curves have come here with no jump.
    close     ///< Likewise, and its one watch then goes on at once.
  };

  /// Whom it works for.
  class Post {
   public:
    /// The condition has just been met; this may add to the line. The next is to start so.
    virtual void met(Lookout& lookout, Start next) = 0;

    /// The condition is not a number. It fails the run if anyone is waiting for it.
    virtual void undefined(Lookout& lookout) = 0;

   protected:
    ~Post() = default;
  };

  /// Makes the model of a pattern.
  static void declare(Model& model, const Expr& condition);

  Lookout(Scheduler& scheduler, Post& post, const Question& question, Start start);

  bool holds() const;

  /// It does not hold, and is a number.
  bool is_unmet() const;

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
