#include <algorithm>
#include <cstring>
#include <saltus/continuous/bodies/engine/scan.hpp>
#include <saltus/core/numbers.hpp>

#ifdef __has_feature
#define SALTUS_HAS_FEATURE __has_feature
#else
#define SALTUS_HAS_FEATURE(feature) 0
#endif

// Nothing here is fused, so the wide clone and the plain one give the same bits.
// Not under TSan: the loader would pick a clone before that is ready.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__AVX2__) && \
    !defined(__SANITIZE_THREAD__) && !SALTUS_HAS_FEATURE(thread_sanitizer)
#define SALTUS_WIDEST_VECTORS [[gnu::target_clones("avx2", "default")]]
#else
#define SALTUS_WIDEST_VECTORS
#endif

namespace saltus::physics {
namespace {

using Lanes = double __attribute__((vector_size(32)));
using Mask = std::int64_t __attribute__((vector_size(32)));
using Half = double __attribute__((vector_size(16)));
using IdLanes = std::int32_t __attribute__((vector_size(16)));

/// Four candidates, relative to the seeker.
struct Relative {
  Lanes offset[3];
  Lanes velocity[3];
  Lanes reach;
  Lanes signed_radius;
};

/// When they touch: after `excess / (closing + sqrt(square))`, if that is a number.
struct Quadratic {
  Lanes excess, closing, square;
};

struct Earliest {
  Lanes span, id, runner_up;

  [[gnu::always_inline]] void keep(const Lanes& other_span, const Lanes& other_id) {
    const Lanes later = other_span < span ? span : other_span;
    runner_up = later < runner_up ? later : runner_up;
    id = (other_span < span) | ((other_span == span) & (other_id < id)) ? other_id : id;
    span = other_span < span ? other_span : span;
  }

  /// Merges each lane with the one named for it.
  template <int... lanes>
  [[gnu::always_inline]] void fold() {
    const Lanes other = __builtin_shufflevector(runner_up, runner_up, lanes...);
    runner_up = other < runner_up ? other : runner_up;
    keep(__builtin_shufflevector(span, span, lanes...), __builtin_shufflevector(id, id, lanes...));
  }
};

/// Two neighbouring numbers of each of four records, as two columns.
[[gnu::always_inline]] inline void load_columns(const Motion* motions, const Id* ids,
                                                std::size_t index, Lanes* columns) {
  Half rows[4];
#pragma GCC unroll 4
  for (std::size_t row = 0; row < 4; ++row) {
    const auto* bytes = reinterpret_cast<const char*>(motions + ids[row]);
    std::memcpy(&rows[row], bytes + index * sizeof(double), sizeof(Half));
  }
  const Lanes even = __builtin_shufflevector(rows[0], rows[2], 0, 1, 2, 3);
  const Lanes odd = __builtin_shufflevector(rows[1], rows[3], 0, 1, 2, 3);
  columns[index] = __builtin_shufflevector(even, odd, 0, 4, 2, 6);
  columns[index + 1] = __builtin_shufflevector(even, odd, 1, 5, 3, 7);
}

// Spheres in free fall move in a straight line relative to each other, so gravity only enters in
// bringing a candidate up to date.
template <bool falling, bool wraps>
[[gnu::always_inline]] inline void relate(const Motion& self, const Motion* motions, const Id* ids,
                                          const Medium& medium, Relative& out, Mask& signs) {
  Lanes columns[8];
#pragma GCC unroll 4
  for (std::size_t index = 0; index < 8; index += 2) load_columns(motions, ids, index, columns);
  const Lanes age = self.time - columns[3];
#pragma GCC unroll 3
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Lanes& speed = columns[4 + axis];
    const double gravity = medium.gravity[axis];
    const Lanes mean_speed = falling ? speed + gravity * (age / 2) : speed;
    const Lanes offset = (columns[axis] - self.position[axis]) + mean_speed * age;
    const Lanes turns = offset * medium.frequency[axis] + rounder - rounder;
    out.offset[axis] = wraps ? offset - turns * medium.period[axis] : offset;
    out.velocity[axis] = (falling ? speed + gravity * age : speed) - self.velocity[axis];
  }
  out.reach = columns[7] + self.signed_radius;
  out.signed_radius = columns[7];
  signs |= reinterpret_cast<Mask>(columns[7]);
}

template <bool close>
[[gnu::always_inline]] inline void pose(const Seeker& seeker, const Relative& pair,
                                        Quadratic& out) {
  constexpr double grazing = 256 * epsilon * epsilon;
  const auto& [d, v, reach, signed_radius] = pair;
  const Lanes reach_squared = reach * reach;
  const Lanes closing = -(d[0] * v[0] + d[1] * v[1] + d[2] * v[2]);
  const Lanes excess = (d[0] * d[0] + d[1] * d[1]) + (d[2] * d[2] - reach_squared);
  const Lanes speed_squared = v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
  const Lanes head_on = speed_squared * reach_squared;
  // The discriminant by way of the cross product holds at any ratio of distance to reach.
  const Lanes turning[3] = {d[1] * v[2] - d[2] * v[1], d[2] * v[0] - d[0] * v[2],
                            d[0] * v[1] - d[1] * v[0]};
  const Lanes miss = turning[0] * turning[0] + turning[1] * turning[1] + turning[2] * turning[2];
  const Lanes square = close ? closing * closing - speed_squared * excess : head_on - miss;
  const Mask nears = (closing > reach * seeker.slowest) & (closing * closing > head_on * grazing) &
                     (signed_radius > 0);
  out.excess = excess > reach * (2 * seeker.blur) ? excess : Lanes{};
  out.closing = closing;
  out.square = nears ? square : Lanes{} + not_a_number;
}

[[gnu::always_inline]] inline void solve(const Quadratic& quadratic, const Id* ids,
                                         Earliest& first) {
  Lanes root;
  for (std::size_t lane = 0; lane < scan_width; ++lane) {
    root[lane] = __builtin_sqrt(quadratic.square[lane]);
  }
  IdLanes whole;
  std::memcpy(&whole, ids, sizeof whole);
  first.keep(quadratic.excess / (quadratic.closing + root), __builtin_convertvector(whole, Lanes));
}

// Each step is a short chain in a loop of its own, so that the processor can overlap the groups.
template <bool falling, bool wraps>
[[gnu::always_inline]] inline Sighting scan_lanes(const Seeker& seeker,
                                                  std::span<const Id> candidates,
                                                  const Motion* motions, const Medium& medium) {
  constexpr std::size_t batch = 16;
  Relative pairs[batch];
  Quadratic quadratics[batch];
  Earliest first{Lanes{} + infinity, Lanes{}, Lanes{} + infinity};
  Mask signs{};
  const Id* ids = candidates.data();
  for (std::size_t left = (candidates.size() + scan_width - 1) / scan_width; left > 0;) {
    const std::size_t groups = std::min(left, batch);
    for (std::size_t k = 0; k < groups; ++k) {
      relate<falling, wraps>(seeker.motion, motions, ids + k * scan_width, medium, pairs[k], signs);
    }
    if (seeker.is_close) {
      for (std::size_t k = 0; k < groups; ++k) pose<true>(seeker, pairs[k], quadratics[k]);
    } else {
      for (std::size_t k = 0; k < groups; ++k) pose<false>(seeker, pairs[k], quadratics[k]);
    }
    for (std::size_t k = 0; k < groups; ++k) solve(quadratics[k], ids + k * scan_width, first);
    ids += groups * scan_width;
    left -= groups;
  }
  first.fold<2, 3, 0, 1>();
  first.fold<1, 0, 3, 2>();
  return {first.span[0], first.runner_up[0], static_cast<Id>(first.id[0]),
          (signs[0] | signs[1] | signs[2] | signs[3]) < 0};
}

// Clang can only call clones from the file that defines them.
SALTUS_WIDEST_VECTORS Sighting scan_widest(const Seeker& seeker, std::span<const Id> candidates,
                                           const Motion* motions, const Medium& medium) {
  if (medium.has_gravity) return scan_lanes<true, true>(seeker, candidates, motions, medium);
  return seeker.wraps ? scan_lanes<false, true>(seeker, candidates, motions, medium)
                      : scan_lanes<false, false>(seeker, candidates, motions, medium);
}

}  // namespace

Sighting scan(const Seeker& seeker, std::span<const Id> candidates, const Motion* motions,
              const Medium& medium) {
  return scan_widest(seeker, candidates, motions, medium);
}

}  // namespace saltus::physics
