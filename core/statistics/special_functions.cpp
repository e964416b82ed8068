#include <saltus/core/statistics/special_functions.hpp>

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>

#include <numbers>

namespace saltus {
namespace {

// By default Boost works in long double, which is slower and differs between platforms. An
// overflow on the way to a result that underflows is no error.
namespace policies = boost::math::policies;
using InDoubles = policies::policy<policies::promote_double<false>,
                                   policies::overflow_error<policies::ignore_error>>;

}  // namespace

double normal_quantile(double p) {
  return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * p, InDoubles());
}

double student_quantile(double degrees_of_freedom, double p) {
  return quantile(boost::math::students_t_distribution<double, InDoubles>(degrees_of_freedom), p);
}

double gamma_quantile(double shape, double p) {
  return boost::math::gamma_p_inv(shape, p, InDoubles());
}

double gamma_tail(double shape, double x) { return boost::math::gamma_q(shape, x, InDoubles()); }

double beta_tail(double a, double b, double x) { return boost::math::ibetac(a, b, x, InDoubles()); }

}  // namespace saltus
