#include <fmt/core.h>

#include <saltus/discrete/resources/store.hpp>

namespace saltus {

Stock::Stock(Instance& instance, const Plan& plan)
    : Component({.stage = Stage::switches}),
      kernel_(instance.kernel()),
      size_(kernel_, instance.claim(plan.size)),
      capacity_(instance.claim(plan.capacity).constant),
      plan_(plan) {}

void Stock::predict(Kernel& /*kernel*/, Change /*change*/) {
  if (capacity_ >= 0 && capacity_ == std::floor(capacity_)) return;
  throw ModelError(fmt::format("the capacity of '{}' is {}; it must be a whole number, 0 or more",
                               name(), capacity_));
}

void Stock::reset(Kernel& kernel) {
  size_.reset(kernel);
  taken_ = 0;
  size_at_reset_ = size();
}

StoreReport Stock::report() const {
  StoreReport report{name(), capacity_, size_.report(kernel_, observed_time(kernel_)), 0, 0};
  if (kernel_.run().is_warming_up()) return report;
  report.taken = taken_;
  report.put =
      taken_ + static_cast<std::uint64_t>(size()) - static_cast<std::uint64_t>(size_at_reset_);
  return report;
}

std::vector<StoreReport> store_reports(const Run& run) {
  std::vector<StoreReport> reports;
  for (const Stock* stock : run.instance().all<Stock>()) reports.push_back(stock->report());
  return reports;
}

}  // namespace saltus
