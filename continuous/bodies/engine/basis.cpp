#include <algorithm>
#include <saltus/continuous/bodies/engine/basis.hpp>
#include <saltus/core/numbers.hpp>

namespace saltus::physics {
namespace {

constexpr double negligible = 64 * epsilon;

/// Fills in the duals. False if the normals are not independent.
bool complete(Basis& basis) {
  auto [a, b, c] = basis.normals;
  if (basis.count <= 1) {
    basis.duals[0] = a;
    return true;
  }
  if (basis.count == 2) c = cross(a, b);
  const double volume = dot(cross(a, b), c);
  if (std::abs(volume) < negligible) return false;
  basis.duals = {cross(b, c) / volume, cross(c, a) / volume, cross(a, b) / volume};
  return true;
}

/// Whether all of the basis push, and no other constraint is broken.
bool holds(const Basis& basis, std::span<const Constraint> constraints, const Vector& force) {
  Vector reaction;
  for (std::size_t k = 0; k < basis.count; ++k) {
    const auto& [normal, least] = constraints[basis.members[k]];
    reaction += basis.duals[k] * (least - dot(normal, force));
  }
  for (std::size_t k = 0; k < basis.count; ++k) {
    if (dot(basis.duals[k], reaction) <= 0) return false;
  }
  const double slack = negligible * (extent(force) + extent(reaction));
  return std::all_of(constraints.begin(), constraints.end(), [&](const Constraint& constraint) {
    return dot(constraint.normal, force + reaction) >= constraint.least - slack;
  });
}

/// Tries every way to grow the basis to `size` with the constraints from `first` on.
bool search(Basis& basis, std::size_t size, std::size_t first,
            std::span<const Constraint> constraints, const Vector& force) {
  if (basis.count == size) return complete(basis) && holds(basis, constraints, force);
  for (std::size_t next = first; next < constraints.size(); ++next) {
    basis.members[basis.count] = next;
    basis.normals[basis.count++] = constraints[next].normal;
    if (search(basis, size, next + 1, constraints, force)) return true;
    --basis.count;
  }
  return false;
}

}  // namespace

Vector Basis::free_part(const Vector& whole) const {
  Vector part = whole;
  // The second pass removes the round-off of the first, which a long slide would magnify.
  for (int pass = 0; pass < 2; ++pass) {
    for (std::size_t k = 0; k < count; ++k) part -= duals[k] * dot(normals[k], part);
  }
  return extent(part) <= negligible * extent(whole) ? Vector{} : part;
}

std::optional<Basis> bearing(std::span<const Constraint> constraints, const Vector& force) {
  Basis basis;
  for (std::size_t size = 0; size <= basis.members.size(); ++size) {
    if (search(basis, size, 0, constraints, force)) return basis;
  }
  return std::nullopt;
}

}  // namespace saltus::physics
