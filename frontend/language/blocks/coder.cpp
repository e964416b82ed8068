#include <algorithm>
#include <saltus/frontend/language/blocks/coder.hpp>

namespace saltus::language {
namespace {

using Kind = Instruction::Kind;

struct SharedCode {
  std::shared_ptr<const Runtime> runtime;
  std::unordered_map<const char*, std::shared_ptr<const Code>> last_from;
};

bool is_same(const Code& a, const Code& b) {
  return a.instructions == b.instructions && a.columns == b.columns &&
         a.register_count == b.register_count &&
         std::equal(a.statements.begin(), a.statements.end(), b.statements.begin(),
                    [](Span one, Span other) { return one.data() == other.data(); });
}

}  // namespace

Variable Coder::new_local() {
  code_.register_count = std::max(code_.register_count, ++used_);
  return placeholder(used_ - 1);
}

Expr Coder::snapshot(const Expr& value) {
  if (value.is_constant()) return value;
  if (!value.is_variable() || !is_placeholder(value.variable())) return placeholder(compute(value));
  const Variable copy = new_local();
  compute_into(index_of_placeholder(copy), value);
  return copy;
}

void Coder::assign(Variable target, const Expr& value) {
  if (is_placeholder(target)) {
    compute_into(index_of_placeholder(target), value);
  } else {
    emit({.kind = Kind::assign, .a = compute(value), .b = add_datum(target.id)});
  }
  forget();
}

Expr Coder::call(Operation operation, std::span<const Expr> arguments, const Expr& reached) {
  const std::uint32_t first = used_;
  for (std::size_t k = 0; k < std::max<std::size_t>(arguments.size(), 1); ++k) new_local();
  const bool starts_with_constant = !arguments.empty() && arguments[0].is_constant();
  for (std::uint32_t k = starts_with_constant ? 1 : 0; k < arguments.size(); ++k) {
    compute_into(first + k, arguments[k]);
  }
  if (!reached.is(1)) {
    const std::uint32_t test = compute(reached);
    emit({.kind = Kind::jump_unless,
          .out = static_cast<std::uint32_t>(code_.instructions.size() + 2),
          .a = test});
  }
  emit_call(std::move(operation), first);
  if (starts_with_constant) {
    code_.instructions.back().kind = Kind::call_with;
    code_.instructions.back().b = add_datum(arguments[0].value());
  }
  return placeholder(first);
}

void Coder::hand(Operation operation, const Expr& argument) {
  emit_call(std::move(operation), compute(argument));
}

void Coder::emit_call(Operation operation, std::uint32_t first) {
  const auto index = static_cast<std::uint32_t>(routine_.operations.size());
  emit({.kind = Kind::call, .out = first, .a = index});
  routine_.operations.push_back(std::move(operation));
}

Coder::Jump Coder::jump() { return emit({.kind = Kind::jump}); }

Coder::Jump Coder::jump_unless(const Expr& condition) {
  return emit({.kind = Kind::jump_unless, .a = compute(condition)});
}

void Coder::land(Jump jump) {
  code_.instructions[jump].out = static_cast<std::uint32_t>(loop_start());
}

Coder::Jump Coder::loop_start() {
  forget();
  return code_.instructions.size();
}

void Coder::repeat(Jump start) {
  emit({.kind = Kind::repeat, .out = static_cast<std::uint32_t>(start)});
}

Routine Coder::finish(const Expr& result) {
  compute_into(0, result);
  return finish();
}

Routine Coder::finish() {
  emit({.kind = Kind::end});
  auto& shared = translator_.part<SharedCode>();
  if (!shared.runtime) shared.runtime = make_runtime(translator_.model, translator_.source);
  code_.runtime = shared.runtime;
  std::shared_ptr<const Code>& last = shared.last_from[origin_.data()];
  if (!last || !is_same(*last, code_)) last = std::make_shared<Code>(std::move(code_));
  routine_.code = last;
  return std::move(routine_);
}

Coder::Jump Coder::emit(const Instruction& instruction) {
  translator_.budget.spend(1, statement_);
  code_.instructions.push_back(instruction);
  code_.statements.push_back(statement_);
  return code_.instructions.size() - 1;
}

std::uint32_t Coder::add_datum(double datum) {
  routine_.data.push_back(datum);
  return static_cast<std::uint32_t>(routine_.data.size() - 1);
}

std::uint32_t Coder::compute(const Expr& value) {
  // A leaf is quicker to load again than to remember, and copies then share code more often.
  if (value.operands().empty()) return compute_node(value);
  walk(
      value,
      [&](const Expr& node) {
        return node.operands().empty() || computed_.contains(node.fingerprint());
      },
      [&](const Expr& node) { computed_.emplace(node.fingerprint(), compute_node(node)); });
  return computed_.at(value.fingerprint());
}

std::uint32_t Coder::compute_node(const Expr& node) {
  if (node.is_variable() && is_placeholder(node.variable()))
    return index_of_placeholder(node.variable());
  Instruction instruction{.kind = Kind::apply, .out = index_of_placeholder(new_local())};
  if (node.is_constant()) {
    instruction.kind = Kind::constant;
    instruction.a = add_datum(node.value());
  } else if (node.is_variable()) {
    instruction.kind = node.variable().id == clock_time.id ? Kind::clock : Kind::read;
    if (instruction.kind == Kind::read) instruction.a = add_datum(node.variable().id);
    reads_.push_back(node.variable());
  } else {
    const std::span<const Expr> operands = node.operands();
    instruction.op = node.op();
    instruction.a = compute(operands[0]);
    instruction.b = operands.size() > 1 ? compute(operands[1]) : instruction.a;
    instruction.c = operands.size() > 2 ? compute(operands[2]) : instruction.a;
    if (node.column()) {
      instruction.column = static_cast<std::uint32_t>(code_.columns.size());
      code_.columns.push_back(node.column());
    }
  }
  emit(instruction);
  return instruction.out;
}

void Coder::compute_into(std::uint32_t target, const Expr& value) {
  const std::size_t before = code_.instructions.size();
  const std::uint32_t source = compute(value);
  if (code_.instructions.size() == before) {
    if (source != target) emit({.kind = Kind::copy, .out = target, .a = source});
    return;
  }
  // The last instruction made the value, so it can put it in place and give back its register.
  code_.instructions.back().out = target;
  computed_.erase(value.fingerprint());
  if (source + 1 == used_) --used_;
}

void Coder::forget() {
  if (!computed_.empty()) computed_ = ExprMap<std::uint32_t>();
}

}  // namespace saltus::language
