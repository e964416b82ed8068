#include <fmt/core.h>

#include <saltus/core/errors.hpp>
#include <saltus/core/observers/spread.hpp>

namespace saltus {
namespace {

template <class Part>
const Part& kept(const std::optional<Part>& part, const char* name) {
  if (part) return *part;
  throw ModelError(
      fmt::format("this statistic keeps no {0}; declare it with {{.{0} = true}}", name));
}

}  // namespace

Spread::Spread(Detail detail) {
  if (detail.quantiles) quantiles_.emplace();
  if (detail.histogram) histogram_.emplace();
  if (detail.batches) batches_.emplace();
}

void Spread::add_value(double value, double weight) {
  if (quantiles_) quantiles_->add(value, weight);
  if (histogram_) histogram_->add(value, weight);
}

void Spread::add_to_batches(Piece piece) {
  if (batches_) batches_->add(piece);
}

void Spread::merge(const Spread& other) {
  if (quantiles_) quantiles_->merge(other.quantiles());
  if (histogram_) histogram_->merge(other.histogram());
  if (batches_) batches_->merge(other.batches());
}

const Quantiles& Spread::quantiles() const { return kept(quantiles_, "quantiles"); }
const Histogram& Spread::histogram() const { return kept(histogram_, "histogram"); }
const BatchMeans& Spread::batches() const { return kept(batches_, "batches"); }

}  // namespace saltus
