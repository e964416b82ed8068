#pragma once

#include <cmath>
#include <saltus/continuous/continuous.hpp>

namespace saltus::test {

inline constexpr double gravity = 9.81;

/// A ball over a floor, whose "bounce" keeps a share of its speed.
struct Ball {
  struct Throw {
    double height = 10;
    double speed = 0;
    double restitution = 0.9;
    double floor = 0;
    bool settles = false;
  };

  explicit Ball(const Throw& given)
      : y(model.state("y", given.floor + given.height)), v(model.state("v", given.speed)) {
    const Mode motion(model, "motion", {"flying", "resting"});
    derivative(motion["flying"], y, v);
    derivative(motion["flying"], v, -gravity);
    auto bounce = when(motion["flying"], y <= given.floor, [v = v, given](Run& run) {
                    run.set(v, -given.restitution * run[v]);
                  }).named("bounce");
    if (!given.settles) return;
    bounce.settle([resting = motion["resting"], rest = model.label("rest")](Run& run) {
      run.enter(resting);
      run.log(rest);
    });
  }

  /// When the bounces of a ball dropped from rest pile up.
  static double rest_time(double height, double restitution) {
    return std::sqrt(2 * height / gravity) * (1 + restitution) / (1 - restitution);
  }

  Model model;
  Variable y, v;
};

}  // namespace saltus::test
