#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace saltus {

/// The generator z := (a z + c) mod m, exact for any 64-bit constants. It is here to be studied
/// and tested; models draw from `Random`.
class LinearCongruential {
 public:
  /// `m = 0` stands for 2^64.
  struct Constants {
    std::uint64_t a, c, m;
  };

  LinearCongruential(Constants constants, std::uint64_t seed)
      : constants_(constants), last_(seed) {}

  /// The next z. The seed itself is not given out.
  std::uint64_t next() {
    __extension__ using Wide = unsigned __int128;
    const Wide whole = Wide{constants_.a} * last_ + constants_.c;
    last_ = static_cast<std::uint64_t>(constants_.m == 0 ? whole : whole % constants_.m);
    return last_;
  }

  std::vector<std::uint64_t> series(std::size_t count) {
    std::vector<std::uint64_t> values(count);
    for (auto& value : values) value = next();
    return values;
  }

 private:
  Constants constants_;
  std::uint64_t last_;
};

}  // namespace saltus
