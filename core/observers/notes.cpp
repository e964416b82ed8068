#include <fmt/core.h>

#include <saltus/core/compiler.hpp>
#include <saltus/core/observers/notes.hpp>

namespace saltus {

void Notebook::add(std::span<const double> row) {
  if (row.size() != columns().size()) {
    throw ModelError(fmt::format("a note in '{}' has {} values; the table has {} columns", name(),
                                 row.size(), columns().size()));
  }
  for (const Reader& reader : readers_) reader(kernel_.now(), row);
}

Notes::Notes(Model& model, std::string name, std::vector<std::string> columns)
    : slot_(model.add_slot()) {
  model.declare([plan = Notebook::Plan{std::move(name), std::move(columns)},
                 slot = slot_](Compiler& compiler) { compiler.add<Notebook>(plan, slot); });
}

}  // namespace saltus
