#include <algorithm>
#include <saltus/core/crossings/departure.hpp>

namespace saltus {
namespace {

/// A higher derivative is zero at a time that another crossing located, to that one's accuracy.
constexpr double allowance_for_higher_derivatives = 128;

/// An excursion under this many error bands is faint: round-off may keep such bounces going for
/// ever.
constexpr double faint_height = 1e4;

}  // namespace

Departure depart(Patch& patch, const Time& start, const Stance& stance) {
  const std::span<double> terms = patch.polynomial();
  const double resolution = resolution_at(start) / patch.unit;
  if (terms.size() > 1 && terms[1] * stance.lean < 0) terms[1] = 0;

  Departure departure;
  if (terms.size() > 2) {
    // The height at which this speed would be gained or lost, in error bands.
    const double height = terms[1] * terms[1], band = 4 * patch.noise * std::abs(terms[2]);
    departure.slow = height < band;
    departure.faint = height < faint_height * band && terms[1] * terms[2] < 0;
    const bool at_rest = std::abs(terms[1]) <= resolution * std::abs(terms[2]);
    if (at_rest || (departure.faint && stance.weary)) terms[1] = 0;
  }
  double passed = 0;
  for (std::size_t excursion = 0; excursion < terms.size(); ++excursion) {
    terms[0] = 0;
    const auto lead = std::find_if(terms.begin(), terms.end(), [](double c) { return c != 0; });
    if (lead == terms.end()) return {.stalled = true};
    departure.side = sign_of(*lead);
    departure.stalled = excursion > 0 || lead != terms.begin() + 1;

    const double blink = resolution * (departure.stalled ? allowance_for_higher_derivatives : 1);
    auto [root, is_last] = find_root(terms, patch.limit - passed, patch.noise);
    // A patch may itself be shorter than that; its two leading terms still show the turn.
    if (patch.limit - passed < blink && root == infinity && lead + 1 != terms.end()) {
      root = first_root({lead, 2}, blink);
    }
    const bool brief = root <= blink;
    const bool shallow = (departure.stalled || stance.arrived) && root < infinity &&
                         std::abs(value_at(terms, root / 2)) <= patch.noise;
    if (!brief && !shallow) {
      departure.root = {passed + root, is_last};
      break;
    }
    shift(terms, root, terms.size());
    passed += root;
  }
  return departure;
}

}  // namespace saltus
