#pragma once

#include <memory>
#include <memory_resource>
#include <saltus/core/kernel/kernel.hpp>
#include <saltus/core/kernel/large_pages.hpp>
#include <saltus/core/kernel/program.hpp>
#include <span>

namespace saltus {

/// The tracks and components of one program within a run. A run has one for its model, and may
/// start others that import its variables: a process's own ODE, a condition to run until.
/// Those hold only derivatives and conditions over imports, and must not end in their own firing.
class Instance {
 public:
  /// The first import is the clock; the others follow the order of `Model::import`.
  Instance(Kernel& kernel, std::shared_ptr<const Program> program, std::span<Track* const> imports,
           std::pmr::memory_resource* memory = large_page_resource());
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  Kernel& kernel() const { return kernel_; }
  const Program& program() const { return *program_; }

  std::size_t variable_count() const { return tracks_.size(); }
  Track& track(Variable variable) const { return *tracks_[variable.id]; }
  const std::string& name(Variable variable) const {
    return program_->symbols.variables[variable.id].name;
  }

  /// For components as they are made: the track is created beside the first that asks for it.
  Track& claim(Variable variable);

  std::span<Component* const> components() const { return components_; }
  std::size_t slot_count() const { return slots_.size(); }
  Component& slot(std::uint32_t index) const { return *slots_[index]; }

  /// Its components of one kind.
  template <class Kind>
  std::vector<Kind*> all() const {
    std::vector<Kind*> found;
    for (Component* component : components_) {
      if (auto* one = dynamic_cast<Kind*>(component)) found.push_back(one);
    }
    return found;
  }

  /// Uninitialised memory that lasts as long as the instance.
  template <class Item>
  Item* allocate(std::size_t count) {
    return static_cast<Item*>(arena_.allocate(count * sizeof(Item), alignof(Item)));
  }

  /// Starts keeping a track's past, if that is not under way.
  History& history(Track& track);

  std::string text(const Expr& expr) const;

  /// Why the expression is not a number now, as ": ..." to end a message; or nothing.
  std::string why_undefined(const Expr& expr) const;

 private:
  void note_neighbours();
  void destroy_components();

  Kernel& kernel_;
  std::shared_ptr<const Program> program_;
  std::pmr::monotonic_buffer_resource arena_;
  std::pmr::vector<Track*> tracks_;
  std::pmr::vector<Component*> components_;
  std::pmr::vector<Component*> slots_;
  std::vector<std::pair<Track*, std::unique_ptr<History>>> histories_;
};

}  // namespace saltus
