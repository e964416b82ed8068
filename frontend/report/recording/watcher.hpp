#pragma once

#include <saltus/core/run.hpp>

namespace saltus::page {

/// A component that joins a run from outside its model, and only observes. It must end before the
/// run does.
class Watcher : public Component {
 public:
  explicit Watcher(Run& run)
      : Component({.stage = Stage::observers, .passive = true}), kernel_(run.kernel()) {
    kernel_.adopt(*this);
  }
  ~Watcher() override {
    Component* const self = this;
    kernel_.retire({&self, 1});
  }

  /// The run has ended, though perhaps in the middle of an instant.
  virtual void finish() = 0;

  Description describe() const override { return {"observer", "report"}; }

 protected:
  const Run& run() const { return kernel_.run(); }

  /// Has it predict again after that long, or as soon after as the clock can tell apart.
  void wake_in(double gap) {
    kernel_.book(*this, {kernel_.now() + std::max(gap, 64 * epsilon * std::abs(kernel_.now()))});
  }

 private:
  Kernel& kernel_;
};

}  // namespace saltus::page
