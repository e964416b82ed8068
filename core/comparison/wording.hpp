#pragma once

#include <string>

namespace saltus::comparison {

/// A count in full, or a mean count to a few digits.
std::string count_text(double count);

/// A share as a percentage, to two digits or to the whole percent.
std::string percent_text(double share);

}  // namespace saltus::comparison
