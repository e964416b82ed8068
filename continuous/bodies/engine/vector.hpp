#pragma once

#include <cmath>
#include <cstddef>

namespace saltus::physics {

/// A point or direction. In fewer than three dimensions the last parts stay zero.
struct Vector {
  double parts[3] = {};

  double& operator[](std::size_t axis) { return parts[axis]; }
  double operator[](std::size_t axis) const { return parts[axis]; }
  bool operator==(const Vector&) const = default;
};

inline Vector operator+(const Vector& a, const Vector& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}
inline Vector operator-(const Vector& a, const Vector& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}
inline Vector operator*(const Vector& a, double b) { return {a[0] * b, a[1] * b, a[2] * b}; }
inline Vector operator/(const Vector& a, double b) { return {a[0] / b, a[1] / b, a[2] / b}; }
inline Vector operator-(const Vector& a) { return Vector{} - a; }
inline Vector& operator+=(Vector& a, const Vector& b) { return a = a + b; }
inline Vector& operator-=(Vector& a, const Vector& b) { return a = a - b; }

inline double dot(const Vector& a, const Vector& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
inline Vector cross(const Vector& a, const Vector& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
inline double length(const Vector& a) { return std::sqrt(dot(a, a)); }
inline Vector sizes(const Vector& a) { return {std::abs(a[0]), std::abs(a[1]), std::abs(a[2])}; }

/// A quick upper bound on the length.
inline double extent(const Vector& a) { return std::abs(a[0]) + std::abs(a[1]) + std::abs(a[2]); }

/// What is left of `a` at right angles to the unit vector.
inline Vector across(const Vector& a, const Vector& unit) { return a - unit * dot(a, unit); }

}  // namespace saltus::physics
