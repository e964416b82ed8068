#pragma once

#include <functional>
#include <saltus/frontend/language/syntax/tree.hpp>

namespace saltus::language::syntax {

/// What to do at each node of a tree. A node is visited once, before its parts, in file order.
struct Visitor {
  std::function<void(const Declaration&)> declaration = [](const Declaration& /*unused*/) {};
  std::function<void(const Statement&)> statement = [](const Statement& /*unused*/) {};
  std::function<void(const Term&)> term = [](const Term& /*unused*/) {};
};

void walk(const Declaration& declaration, const Visitor& visitor);
void walk(const Declarations& declarations, const Visitor& visitor);
void walk(const Block& block, const Visitor& visitor);
void walk(const Term& term, const Visitor& visitor);

}  // namespace saltus::language::syntax
