#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace saltus {

/// The model, its data or a call is wrong in itself, whatever happens in a run.
class ModelError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

enum class Failure { zeno, cascade, diverged, check, invalid };

std::string_view name_of(Failure kind);

/// A run cannot go on. Its state and all that it has recorded stay readable.
class RunError : public std::runtime_error {
 public:
  RunError(Failure kind, double time, const std::string& message)
      : std::runtime_error(message), kind_(kind), time_(time) {}

  Failure kind() const { return kind_; }
  double time() const { return time_; }

 private:
  Failure kind_;
  double time_;
};

}  // namespace saltus
