#pragma once

#include <saltus/core/random/keep_scalar.hpp>

#include <array>
#include <cstdint>
#include <string_view>

namespace saltus {

/// Blackman and Vigna's xoshiro256++. `Word` is `std::uint64_t`, or a GCC vector of them that runs
/// a stream in each lane. Words go by reference: how vectors go by value depends on the CPU.
template <class Word>
struct Xoshiro {
  std::array<Word, 4> state;

  [[gnu::always_inline]] void step(Word& bits) {
    auto [a, b, c, d] = state;
    const Word sum = a + d;
    bits = ((sum << 23) | (sum >> 41)) + a;
    const Word shifted = b << 17;
    c ^= a;
    d ^= b;
    state[0] = a ^ d;
    keep_scalar(state[0]);
    state[1] = b ^ c;
    keep_scalar(state[1]);
    state[2] = c ^ shifted;
    keep_scalar(state[2]);
    state[3] = (d << 45) | (d >> 19);
  }
};

using Generator = Xoshiro<std::uint64_t>;

/// Maps the top 52 bits to the middle of one of 2^52 equal parts of (0, 1), for one word or for
/// lanes. The result is never 0 or 1, and `~bits` gives exactly one minus it.
template <class Word, class Real>
[[gnu::always_inline]] constexpr void to_unit_interval(const Word& bits, Real& unit) {
  const Word from_one_to_two = (bits >> 12) | 0x3ff0000000000000U;
  unit = __builtin_bit_cast(Real, from_one_to_two) - (1 - 0x1p-53);
}

/// The key of copy `index` of a stream; nest it for nested loops. This is output `index` of
/// SplitMix64 seeded with `key`, so it is one-to-one in each argument.
constexpr std::uint64_t mix_key(std::uint64_t key, std::uint64_t index) {
  key += (index + 1) * 0x9e3779b97f4a7c15U;
  key = (key ^ (key >> 30)) * 0xbf58476d1ce4e5b9U;
  key = (key ^ (key >> 27)) * 0x94d049bb133111ebU;
  return key ^ (key >> 31);
}

/// The key of the stream with this name, the same on every platform.
constexpr std::uint64_t stream_key(std::string_view name) {
  std::uint64_t key = 0;
  for (const char letter : name) key = mix_key(key, static_cast<unsigned char>(letter));
  return key;
}

/// No two triples share a state, no state is all zeros, and every word depends on all three.
constexpr Generator seeded_generator(std::uint64_t seed, std::uint64_t replication,
                                     std::uint64_t key) {
  const std::uint64_t study = mix_key(seed, 0);
  const std::uint64_t run = mix_key(study, replication);
  const std::uint64_t stream = mix_key(run, key);
  return {{mix_key(stream, 0), mix_key(stream, 1), mix_key(stream, 2) ^ study,
           mix_key(stream, 3) ^ run}};
}

}  // namespace saltus
