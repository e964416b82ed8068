#include <algorithm>
#include <saltus/core/expression/pulses.hpp>
#include <saltus/core/expression/rewrite.hpp>

namespace saltus {
namespace {

/// How an expression depends on what moves.
struct Course {
  static constexpr int bent = 2, steep = 8;

  int degree = 0;  ///< Up to `steep`; a function counts as `bent`.
  std::uint32_t first = ~std::uint32_t{0}, last = 0;  ///< The slots that it reads.
};

Course course_of(const Expr& node, const ExprMap<Course>& known) {
  if (!node.moves()) return {};
  if (node.is_variable()) return {1, node.variable().id, node.variable().id};
  Course course;
  const bool multiplies = node.op() == Op::multiply;
  for (const Expr& operand : node.operands()) {
    const Course& part = known.at(operand.fingerprint());
    course = {multiplies ? course.degree + part.degree : std::max(course.degree, part.degree),
              std::min(course.first, part.first), std::max(course.last, part.last)};
  }
  const bool is_linear = node.op() == Op::add || node.op() == Op::subtract ||
                         node.op() == Op::negate ||
                         (node.op() == Op::divide && !node.operand(1).moves());
  if (node.op() == Op::square) {
    course.degree *= 2;
  } else if (!is_linear && !multiplies) {
    course.degree = Course::bent;
  }
  course.degree = std::min(course.degree, Course::steep);
  return course;
}

}  // namespace

std::vector<Expr> pulses_in(std::span<const Expr> outputs, std::size_t states) {
  std::vector<Expr> pulses;
  ExprMap<Course> courses;
  for_each_node(outputs, [&](const Expr& node) {
    const Course own = courses[node.fingerprint()] = course_of(node, courses);
    if (!node.moves() || node.is_variable()) return;
    const Expr& inner = node.operands().back();
    const Course& course = courses.at(inner.fingerprint());
    const bool bends = course.degree >= Course::bent;
    // Bounds on a difference of states are far too wide where those move together.
    const bool is_tight = bends || course.first == course.last || course.first >= states;
    switch (node.op()) {
      case Op::exp:
      case Op::tanh:
        if (is_tight) pulses.push_back(1 / cosh(inner));
        break;
      case Op::atan:
        if (is_tight) pulses.push_back(1 / (1 + square(inner)));
        break;
      case Op::divide:
        if (bends) pulses.push_back(1 / inner);
        break;
      case Op::square:
      case Op::power:
        if (own.degree == Course::steep ||
            (node.op() == Op::power &&
             courses.at(node.operand(0).fingerprint()).degree >= Course::bent)) {
          pulses.push_back(node);
        }
        break;
      default: break;
    }
  });
  return pulses;
}

}  // namespace saltus
