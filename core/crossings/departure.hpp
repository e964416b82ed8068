#pragma once

#include <saltus/core/crossings/search.hpp>

namespace saltus {

/// The shortest time that the clock can tell from none.
inline double resolution_at(const Time& time) { return 2 * epsilon * std::abs(time.rounded); }

struct Departure {
  double side = 0;
  Root root;  ///< The next, in the patch's units.
  bool stalled = false;
  bool slow = false;
  bool faint = false;
};

/// The side to which a patch that starts on zero goes. An excursion that is too short for the clock
/// does not count; nor does one that stays in the error band, unless a jump gave it its speed.
/// The patch is used up.
Departure depart(Patch& patch, const Time& start, const Stance& stance);

}  // namespace saltus
