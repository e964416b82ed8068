#pragma once

#include <saltus/core/random/arguments.hpp>
#include <saltus/core/random/generator.hpp>
#include <saltus/core/random/ziggurat.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace saltus {

/// Under `antithetic`, replications 2k and 2k + 1 are a pair. Both draw by inversion, and where
/// one uses the uniform number u the other uses 1 - u.
enum class Sampling : std::uint8_t { independent, antithetic };

/// One stream of random numbers, fixed by its seed, replication and key. A copy replays it.
/// A bad argument to a draw throws a `ModelError`.
class Random {
 public:
  explicit constexpr Random(std::uint64_t seed = 1, std::uint64_t replication = 0,
                            std::uint64_t key = 0, Sampling sampling = Sampling::independent)
      : inverts_(sampling == Sampling::antithetic),
        mirrored_(inverts_ && replication % 2 == 1),
        generator_(seeded_generator(seed, inverts_ ? replication / 2 : replication, key)) {}

  /// The state, for moving a stream into a SIMD lane and back.
  Generator& generator() { return generator_; }
  Sampling sampling() const { return inverts_ ? Sampling::antithetic : Sampling::independent; }

  /// 64 random bits. With `min` and `max`, this makes a stream fit for `std::shuffle`.
  using result_type = std::uint64_t;
  result_type operator()() { return next_bits() ^ -static_cast<result_type>(mirrored_); }
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }

  /// Strictly between 0 and 1.
  double uniform() {
    double unit = 0;
    to_unit_interval((*this)(), unit);
    return unit;
  }

  /// With mean 1; never 0.
  double exponential() {
    if (inverts_) [[unlikely]]
      return inverted_exponential();
    const std::uint64_t bits = next_bits();
    double draw = 0;
    if (exponential_ziggurat.place(bits, draw)) [[likely]]
      return draw;
    return finish_exponential(generator_, bits);
  }

  /// With mean 0 and standard deviation 1.
  double normal() {
    if (inverts_) [[unlikely]]
      return inverted_normal();
    const std::uint64_t bits = next_bits();
    double size = 0;
    if (!half_normal_ziggurat.place(bits, size)) [[unlikely]]
      size = finish_half_normal(generator_, bits);
    const std::uint64_t sign = bits / Ziggurat::layers << 63;  // a bit that `place` leaves unused
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(size) | sign);
  }

  double uniform(double low, double high) {
    Arguments("uniform").range(low, high);
    return low + (high - low) * uniform();
  }

  double exponential(ByMean given) {
    Arguments("exponential").at_least_zero("mean", given.mean);
    return given.mean * exponential();
  }

  double exponential(ByRate given) {
    Arguments("exponential").positive("rate", given.rate);
    return exponential() / given.rate;
  }

  double normal(double mean, double sd) {
    Arguments("normal").finite("mean", mean).at_least_zero("sd", sd);
    return mean + sd * normal();
  }

  bool bernoulli(double p) {
    Arguments("bernoulli").probability("p", p);
    return uniform() < p;
  }

  /// Both ends are included. Whole-number arguments, here and below, go up to 2^53.
  std::int64_t integer(double low, double high);
  std::int64_t poisson(double mean);
  std::int64_t binomial(double n, double p);

  double triangular(double low, double mode, double high);
  double beta(double a, double b);

  /// `mean` and `sd` are those of the draw; `mu` and `sigma` are those of its logarithm.
  double lognormal(ByMeanAndSd given);
  double lognormal(ByMuAndSigma given);
  double gamma(ByShapeAndScale given);
  double gamma(ByMeanAndSd given);
  /// `mean` is that of the sum of all `k` stages.
  double erlang(ByStagesAndMean given);
  double weibull(ByShapeAndScale given);

  /// An index from 0, or one of `values`, in proportion to the weights, which need not sum to 1.
  std::size_t choose(std::span<const double> weights);
  double choose(std::span<const double> values, std::span<const double> weights);

 private:
  std::uint64_t next_bits() {
    std::uint64_t bits = 0;
    generator_.step(bits);
    return bits;
  }

  double inverted_exponential();
  double inverted_normal();

  bool inverts_;
  bool mirrored_;
  Generator generator_;
};

}  // namespace saltus
