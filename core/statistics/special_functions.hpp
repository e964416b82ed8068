#pragma once

namespace saltus {

// The few functions of Boost.Math that we need, compiled once. Probabilities given to them lie
// strictly between 0 and 1, and the other parameters are positive.

double normal_quantile(double p);
double student_quantile(double degrees_of_freedom, double p);

/// Of the gamma distribution with scale 1.
double gamma_quantile(double shape, double p);

/// The probability that such a gamma variable, or a beta variable, is above `x`.
double gamma_tail(double shape, double x);
double beta_tail(double a, double b, double x);

}  // namespace saltus
