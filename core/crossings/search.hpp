#pragma once

#include <saltus/core/crossings/expansion.hpp>

namespace saltus {

/// What a surface knows of its past that the present segments do not show.
struct Stance {
  bool arrived = false;  ///< A crossing was located here, so the value is zero whatever it reads.
  double residual = 0;   ///< The size of what round-off left at the last crossing.
  double side = 0;       ///< If not 0, it was here a moment ago, and is while its value says so.
  bool weary = false;    ///< Its excursions have long been faint, so the next such does not count.
  double lean = 0;       ///< The side to which a slide has just let go.
};

/// Where a gap `left - right` stands now, and when that next needs a look.
struct Outlook {
  enum class Wake : std::uint8_t {
    arrival,  ///< It reaches zero.
    leap,     ///< It changes sign at a pole, or becomes defined or undefined.
    resume    ///< The search has done its share of work, and goes on from there.
  };

  double side = 0;  ///< Just after now: -1, 1, 0 while it stays at zero, or not a number.
  double value = 0;
  bool on_boundary = false;
  bool stalled = false;  ///< On the boundary, with no speed to speak of.
  bool slow = false;     ///< On the boundary, with too little speed to get out of the error band.
  bool faint = false;    ///< It leaves the boundary, to return from near its error band.
  Wake wake = Wake::arrival;
  Time next = never;

  /// If not negative, the next arrival is a plain change of sign, the last on these segments, and
  /// leaves at most this in the value.
  double last_residual = -1;
};

/// Finds the side of the gap and its first crossing on the present segments.
/// `window` is the length of stretch to try first, and is updated for the next search.
Outlook look_ahead(Expansion& gap, const Time& now, const Stance& stance, double& window);

/// The same for a threshold on a polynomial.
Outlook along_polynomial(const Threshold& gap, const Time& now, const Stance& stance);

}  // namespace saltus
