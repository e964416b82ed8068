#include <cstring>
#include <saltus/continuous/bodies/engine/scan.hpp>
#include <saltus/core/numbers.hpp>

namespace saltus::physics {
namespace {

using Lanes = double __attribute__((vector_size(32)));
using Half = double __attribute__((vector_size(16)));
using IdLanes = std::int32_t __attribute__((vector_size(16)));

/// Turns one half of each of four records into a column for each of its four numbers.
[[gnu::always_inline]] inline void transpose(const Motion* const (&rows)[4], std::size_t offset,
                                             Lanes (&columns)[4]) {
  for (std::size_t pair = 0; pair < 2; ++pair) {
    Half halves[4];
    for (std::size_t row = 0; row < 4; ++row) {
      const auto* bytes = reinterpret_cast<const char*>(rows[row]);
      std::memcpy(&halves[row], bytes + offset + pair * sizeof(Half), sizeof(Half));
    }
    const Lanes even = __builtin_shufflevector(halves[0], halves[2], 0, 1, 2, 3);
    const Lanes odd = __builtin_shufflevector(halves[1], halves[3], 0, 1, 2, 3);
    columns[2 * pair] = __builtin_shufflevector(even, odd, 0, 4, 2, 6);
    columns[2 * pair + 1] = __builtin_shufflevector(even, odd, 1, 5, 3, 7);
  }
}

// Spheres in free fall move in a straight line relative to each other, so gravity only enters in
// bringing a candidate up to date.
template <bool falling>
[[gnu::always_inline]] inline Sighting scan_lanes(const Seeker& seeker,
                                                  std::span<const Id> candidates,
                                                  const Motion* motions, const Medium& medium) {
  constexpr double grazing = 256 * epsilon * epsilon;
  const Motion& self = seeker.motion;
  Lanes first = Lanes{} + infinity;
  Lanes first_id{};
  auto skipped = first < first;
  for (std::size_t at = 0; at < candidates.size(); at += scan_width) {
    const Id* ids = &candidates[at];
    const Motion* const rows[4] = {motions + ids[0], motions + ids[1], motions + ids[2],
                                   motions + ids[3]};
    Lanes place[4], speed[4];
    transpose(rows, offsetof(Motion, position), place);
    transpose(rows, offsetof(Motion, velocity), speed);
    const Lanes age = self.time - place[3];
    Lanes d[3], v[3];
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if constexpr (falling) {
        d[axis] = place[axis] + (speed[axis] + medium.gravity[axis] * (age / 2)) * age;
        v[axis] = speed[axis] + medium.gravity[axis] * age - self.velocity[axis];
      } else {
        d[axis] = place[axis] + speed[axis] * age;
        v[axis] = speed[axis] - self.velocity[axis];
      }
      d[axis] -= self.position[axis];
      d[axis] -= medium.period[axis] * (d[axis] * medium.frequency[axis] + rounder - rounder);
    }
    const Lanes reach = speed[3] + self.signed_radius;
    const Lanes closing = -(d[0] * v[0] + d[1] * v[1] + d[2] * v[2]);
    const Lanes excess = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] - reach * reach;
    // The discriminant by way of the cross product, which holds at any ratio of distance to reach.
    const Lanes x = d[1] * v[2] - d[2] * v[1];
    const Lanes y = d[2] * v[0] - d[0] * v[2];
    const Lanes z = d[0] * v[1] - d[1] * v[0];
    const Lanes head_on = (v[0] * v[0] + v[1] * v[1] + v[2] * v[2]) * (reach * reach);
    const Lanes square = head_on - (x * x + y * y + z * z);
    Lanes root;
    for (std::size_t lane = 0; lane < scan_width; ++lane) root[lane] = __builtin_sqrt(square[lane]);

    const auto free = speed[3] > 0;
    const auto hits = free & (square > 0) & (closing > reach * seeker.slowest) &
                      (closing * closing > head_on * grazing);
    const Lanes span = (excess > reach * (2 * seeker.blur) ? excess : Lanes{}) / (closing + root);
    IdLanes whole;
    std::memcpy(&whole, ids, sizeof whole);
    const auto id = __builtin_convertvector(whole, Lanes);
    const auto better = hits & ((span < first) | ((span == first) & (id < first_id)));
    first = better ? span : first;
    first_id = better ? id : first_id;
    skipped |= ~free;
  }
  const auto fold = [&](const Lanes& other, const Lanes& other_id) __attribute__((always_inline)) {
    const auto better = (other < first) | ((other == first) & (other_id < first_id));
    first = better ? other : first;
    first_id = better ? other_id : first_id;
  };
  fold(Lanes{first[2], first[3], first[0], first[1]},
       Lanes{first_id[2], first_id[3], first_id[0], first_id[1]});
  fold(Lanes{first[1], first[0], first[3], first[2]},
       Lanes{first_id[1], first_id[0], first_id[3], first_id[2]});
  return {first[0], static_cast<Id>(first_id[0]),
          (skipped[0] | skipped[1] | skipped[2] | skipped[3]) != 0};
}

}  // namespace

#if defined(__x86_64__) && !defined(__AVX2__)
[[gnu::target_clones("avx2", "default")]]
#endif
Sighting scan(const Seeker& seeker, std::span<const Id> candidates, const Motion* motions,
              const Medium& medium) {
  return medium.has_gravity ? scan_lanes<true>(seeker, candidates, motions, medium)
                            : scan_lanes<false>(seeker, candidates, motions, medium);
}

}  // namespace saltus::physics
