// Any file is either read as finite numbers of the promised shape, or refused with a ModelError.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <saltus/core/data/csv.hpp>
#include <saltus/core/errors.hpp>

#include "../support/scratch.hpp"

namespace {

bool are_finite(const std::vector<double>& values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

bool is_sound(const saltus::Columns& table) {
  return table.x.size() == table.y.size() && are_finite(table.x) && are_finite(table.y) &&
         std::ranges::adjacent_find(table.x, std::greater_equal()) == table.x.end();
}

bool is_sound(const std::vector<std::vector<double>>& matrix) {
  return !matrix.empty() && std::ranges::all_of(matrix, [&](const std::vector<double>& row) {
    return !row.empty() && row.size() == matrix[0].size() && are_finite(row);
  });
}

template <class Read>
bool is_sound_or_refused(const Read& read) {
  try {
    return is_sound(read());
  } catch (const saltus::ModelError&) {
    return true;
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const saltus::test::Scratch scratch;
  scratch.write("data.csv", std::string(bytes, bytes + size));
  const std::string file = scratch.path("data.csv");
  if (!is_sound_or_refused([&] { return saltus::read_columns(file, "", ""); }) ||
      !is_sound_or_refused([&] { return saltus::read_columns(file, "date", "y"); }) ||
      !is_sound_or_refused([&] { return saltus::read_matrix(file); })) {
    std::abort();
  }
  return 0;
}
