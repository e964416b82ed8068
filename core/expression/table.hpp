#pragma once

#include <memory>
#include <saltus/core/expression/expr.hpp>
#include <string>
#include <vector>

namespace saltus {

/// Data as a function, `rain(t)`. Its corners are crossings, so none is stepped over.
class Table {
 public:
  enum class Between { linear, step };  ///< With `step`, the earlier row holds.
  enum class Outside { fail, hold, repeat };
  struct Options {
    Between between = Between::linear;
    Outside outside = Outside::fail;
  };

  /// `x` must rise strictly. Repeating has the period from its first entry to its last.
  Table(const std::string& name, std::vector<double> x, std::vector<double> y, Options options);
  Table(const std::string& name, std::vector<double> x, std::vector<double> y)
      : Table(name, std::move(x), std::move(y), Options()) {}

  Expr operator()(const Expr& x) const;

  const std::vector<double>& x() const { return x_->values; }
  const std::vector<double>& y() const { return y_->values; }

 private:
  Options options_;
  std::shared_ptr<const Column> x_, y_, slopes_;
};

}  // namespace saltus
