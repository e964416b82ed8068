#pragma once

// All that a model of curves and events needs. Native right-hand sides, which bring in Eigen,
// are in <saltus/continuous/ode/native.hpp>.

#include <saltus/continuous/guards/check.hpp>
#include <saltus/continuous/guards/when.hpp>
#include <saltus/continuous/ode/derivative.hpp>
#include <saltus/continuous/triggers/trigger.hpp>
#include <saltus/core/events/timers.hpp>
#include <saltus/core/expression/table.hpp>
#include <saltus/core/mode.hpp>
#include <saltus/core/observers/statistic.hpp>
#include <saltus/core/owned.hpp>
#include <saltus/core/simulation.hpp>
#include <saltus/core/variables/explicit_curves.hpp>
#include <saltus/core/variables/past.hpp>
