#pragma once

#include <functional>
#include <initializer_list>
#include <saltus/core/run.hpp>
#include <span>

namespace saltus {

/// A table of notes in one run: what `run[notes]` gives. It keeps no rows, and only passes them on.
class Notebook final : public Component {
 public:
  struct Plan {
    std::string name;
    std::vector<std::string> columns;
  };
  using Reader = std::function<void(double time, std::span<const double> row)>;

  Notebook(Instance& instance, const Plan& plan)
      : Component({}), kernel_(instance.kernel()), plan_(plan) {}

  /// A value for each column.
  void add(std::span<const double> row);
  void add(std::initializer_list<double> row) { add(std::span(row)); }

  /// Has the reader called for each row from now on.
  void listen(Reader reader) { readers_.push_back(std::move(reader)); }

  const std::string& name() const { return plan_.name; }
  const std::vector<std::string>& columns() const { return plan_.columns; }

  Description describe() const override { return {"notes", name()}; }

 private:
  const Kernel& kernel_;
  const Plan& plan_;
  std::vector<Reader> readers_;
};

/// Names a table to which a run adds rows, each with its time: `run[shipped].add({kind, stay})`.
class Notes {
 public:
  Notes(Model& model, std::string name, std::vector<std::string> columns);

  Notebook& read(const Run& run) const { return static_cast<Notebook&>(run.slot(slot_)); }

 private:
  std::uint32_t slot_;
};

}  // namespace saltus
