#include <bit>
#include <cstdint>
#include <saltus/core/time.hpp>

namespace saltus {
namespace {

/// Doubles of one sign are ordered like their bits.
double ulps_on(double time, std::int64_t count) {
  if (!std::isfinite(time)) return time;
  const std::int64_t size = std::bit_cast<std::int64_t>(std::abs(time));
  const std::int64_t moved = (time < 0 ? -size : size) + count;
  return moved < 0 ? -std::bit_cast<double>(-moved) : std::bit_cast<double>(moved);
}

}  // namespace

double with_slack(double time) { return ulps_on(time, 4); }

Time just_after(double time) { return {ulps_on(time, 10)}; }

}  // namespace saltus
