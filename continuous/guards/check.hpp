#pragma once

#include <saltus/core/model.hpp>
#include <string>

namespace saltus {

/// Fails the run at the first instant after whose events the condition does not hold, the start
/// included. The message quotes `text`, or else the condition.
void check(const Scope& scope, const Expr& condition, std::string text = {});

}  // namespace saltus
