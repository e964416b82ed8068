#pragma once

#include <saltus/core/expression/shape.hpp>
#include <saltus/core/kernel/instance.hpp>
#include <span>

namespace saltus {

/// A component's own copy of a compiled shape: the tracks and constants in its slots.
/// The component is subscribed to all of them but its own states.
class Inputs {
 public:
  Inputs(Instance& instance, Component& reader, const Binding& binding);
  Inputs(const Inputs&) = delete;
  Inputs& operator=(const Inputs&) = delete;
  ~Inputs() { std::destroy_n(subscriptions_, track_count_ - shape_->state_count()); }

  const Shape& shape() const { return *shape_; }
  std::span<Track* const> tracks() const { return {tracks_, track_count_}; }
  std::span<Track* const> moving() const { return {tracks_, shape_->moving_count()}; }
  std::span<Track* const> steady() const { return tracks().subspan(shape_->moving_count()); }
  std::size_t slot_count() const { return track_count_ + constant_count_; }

  /// When the first of the moving inputs, the states aside, comes to the end of its segment.
  Time end(const Kernel& kernel) const {
    Time first = never;
    for (Track* track : moving().subspan(shape_->state_count())) {
      const Time& end = kernel.segment(*track).end;
      if (end < first) first = end;
    }
    return first;
  }

  /// Fills the slots of the steady inputs and the constants.
  template <class Number>
  void load_steady(const Kernel& kernel, Number* registers) const {
    Number* slot = registers + shape_->moving_count();
    for (Track* track : steady()) *slot++ = *kernel.segment(*track).terms;
    for (std::size_t i = 0; i < constant_count_; ++i) *slot++ = constants_[i];
  }

  /// Runs the shape's own tape on the present values. The result lasts until the workspace is used.
  const double* evaluate(Kernel& kernel) const {
    auto* registers = kernel.workspace().take<double>(shape_->tape().register_count());
    for (std::size_t i = 0; i < shape_->moving_count(); ++i) {
      registers[i] = kernel.value(*tracks_[i]);
    }
    load_steady(kernel, registers);
    shape_->tape().run(registers);
    return registers;
  }

  /// Whether a side that it reads is passing through a value of its own in this wave.
  bool is_passing(const Kernel& kernel) const {
    for (const Track* track : steady()) {
      if (track->passing_wave == kernel.wave()) return true;
    }
    return false;
  }

  /// Puts those values into their slots.
  template <class Number>
  void load_passing(const Kernel& kernel, Number* registers) const {
    for (std::size_t i = shape_->moving_count(); i < track_count_; ++i) {
      if (tracks_[i]->passing_wave == kernel.wave()) registers[i] = tracks_[i]->passing;
    }
  }

  /// Picks the variant for the present steady values, and sets `registers` to room for any of its
  /// tapes, with the steady slots filled.
  const Variant& prepare(Kernel& kernel, double*& registers) {
    registers = kernel.workspace().take<double>(shape_->register_count());
    load_steady(kernel, registers);
    const Variant& variant = shape_->choose(registers, spare_);
    registers = kernel.workspace().take<double>(variant.register_count);
    return variant;
  }

 private:
  const Shape* shape_;
  std::uint32_t track_count_;
  std::uint32_t constant_count_;
  Track** tracks_;
  double* constants_;
  Subscription* subscriptions_;
  std::unique_ptr<Variant> spare_;
};

}  // namespace saltus
