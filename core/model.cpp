#include <fmt/core.h>

#include <mutex>
#include <saltus/core/compiler.hpp>
#include <saltus/core/model.hpp>
#include <unordered_map>

namespace saltus {

struct Model::Hidden {
  std::mutex compiling;
  std::array<std::shared_ptr<const Program>, 2> programs;  ///< For next event, and for slices.
  std::unordered_map<std::string, Label> labels;
  std::unordered_map<std::uint64_t, Stream> streams;
};

Model::Model() : hidden_(std::make_unique<Hidden>()) {}
Model::Model(Model&&) noexcept = default;
Model& Model::operator=(Model&&) noexcept = default;
Model::~Model() = default;

Variable Model::parameter(std::string name, Amount value) {
  const Variable variable = add_variable({std::move(name), VariableInfo::Kind::parameter});
  set_initial(variable, std::move(value));
  return variable;
}

Variable Model::state(std::string name, Amount initial) {
  const Variable variable = add_variable({std::move(name), VariableInfo::Kind::state});
  if (initial.expr() == nullptr || !initial.expr()->is(0))
    set_initial(variable, std::move(initial));
  return variable;
}

void Model::set_initial(Variable variable, Amount value) {
  if (info(variable).kind > VariableInfo::Kind::parameter) {
    throw ModelError(fmt::format(
        "'{}' takes no initial value: it is neither a state nor a parameter", name(variable)));
  }
  changed();
  symbols_.initial_values.emplace_back(variable, std::move(value));
}

Label Model::label(std::string_view name) {
  const auto [place, is_new] = hidden_->labels.try_emplace(std::string(name));
  if (is_new) {
    place->second = {static_cast<std::uint32_t>(symbols_.labels.size()),
                     add_variable({place->first, VariableInfo::Kind::derived})};
    symbols_.labels.push_back(place->second);
  }
  return place->second;
}

Stream Model::stream(std::string_view name) { return stream(stream_key(name)); }

Stream Model::stream(std::uint64_t key) {
  const Stream next{static_cast<std::uint32_t>(symbols_.stream_keys.size())};
  const auto [place, is_new] = hidden_->streams.try_emplace(key, next);
  if (is_new) symbols_.stream_keys.push_back(key);
  changed();
  return place->second;
}

Variable Model::import(std::string name, bool moves) {
  return add_variable({std::move(name), VariableInfo::Kind::import, moves});
}

const VariableInfo& Model::info(Variable variable) const {
  if (variable.id >= symbols_.variables.size()) {
    throw ModelError(fmt::format("variable {} belongs to another model", variable.id));
  }
  return symbols_.variables[variable.id];
}

Variable Model::add_variable(VariableInfo info) {
  changed();
  symbols_.variables.push_back(std::move(info));
  return {static_cast<std::uint32_t>(symbols_.variables.size() - 1)};
}

void Model::set_moving(Variable variable) {
  if (info(variable).moves) {
    throw ModelError(fmt::format("'{}' is moved by something else already", name(variable)));
  }
  changed();
  symbols_.variables[variable.id].moves = true;
}

std::uint32_t Model::add_slot() {
  changed();
  return symbols_.slot_count++;
}

void Model::declare(std::function<void(Compiler&)> step) {
  changed();
  steps_.push_back(std::move(step));
}

void Model::changed() { hidden_->programs = {}; }

std::shared_ptr<const Program> Model::program(bool sliced) const {
  const std::lock_guard lock(hidden_->compiling);
  std::shared_ptr<const Program>& program = hidden_->programs.at(sliced ? 1 : 0);
  if (!program) {
    Compiler compiler(symbols_, sliced);
    for (const auto& part : parts_) part->compile(compiler);
    for (const auto& step : steps_) step(compiler);
    program = compiler.finish();
  }
  return program;
}

}  // namespace saltus
