#pragma once

#include <saltus/core/crossings/search.hpp>

namespace saltus {

/// `look_ahead` for a gap of any shape. It walks along in windows: one whose interval bounds
/// exclude zero is skipped, one that a patch fits has its roots isolated, and any other is
/// shortened, down to the clock's resolution, where a singularity is stepped across.
Outlook scan(Expansion& gap, const Time& now, const Stance& stance, double& window);

}  // namespace saltus
