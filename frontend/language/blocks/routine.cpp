#include <fmt/core.h>

#include <array>
#include <saltus/core/expression/operations.hpp>
#include <saltus/core/owned.hpp>
#include <saltus/frontend/language/blocks/routine.hpp>
#include <saltus/frontend/language/limits.hpp>

namespace saltus::language {

struct Runtime {
  struct Scratch {
    double instant = not_a_number;
    std::size_t work = 0;  ///< Done by loops in that instant.
    std::vector<double> registers;
  };

  Owned<Scratch> scratch;
  std::shared_ptr<const Source> source;
};

namespace {

using Kind = Instruction::Kind;

Variable variable_at(const std::vector<double>& data, std::uint32_t index) {
  return {static_cast<std::uint32_t>(data[index])};
}

std::string place_of(const Code& code, const Instruction& instruction) {
  const Source& source = *code.runtime->source;
  const Span statement =
      code.statements[static_cast<std::size_t>(&instruction - code.instructions.data())];
  return fmt::format("{}:{}", source.name(), source.locate(statement).line);
}

[[noreturn, gnu::noinline]] void add_place(const ModelError& error, const Code& code,
                                           const Instruction& instruction) {
  throw ModelError(fmt::format("{} ({})", error.what(), place_of(code, instruction)));
}

[[gnu::noinline]] void count_work(Run& run, const Code& code, const Instruction& repeat) {
  Runtime::Scratch& scratch = run[code.runtime->scratch];
  if (std::exchange(scratch.instant, run.now()) != run.now()) scratch.work = 0;
  scratch.work += static_cast<std::size_t>(&repeat - &code.instructions[repeat.out]) + 1;
  if (scratch.work <= limits::work_in_an_instant) return;
  throw RunError(Failure::cascade, run.now(),
                 fmt::format("the loop at {} has not ended after {} operations at t = {}, which is "
                             "the limit for one instant",
                             place_of(code, repeat), limits::work_in_an_instant, run.now()));
}

}  // namespace

std::shared_ptr<const Runtime> make_runtime(Model& model, std::shared_ptr<const Source> source) {
  return std::make_shared<Runtime>(Runtime{Owned<Runtime::Scratch>(model), std::move(source)});
}

[[gnu::always_inline]] inline Flow Routine::interpret(Run& run, Frame& frame) const {
  double* const registers = frame.registers;
  const Instruction* next = &code->instructions[frame.next];
  try {
    while (true) {
      const Instruction& step = *next++;
      switch (step.kind) {
        case Kind::constant: registers[step.out] = data[step.a]; break;
        case Kind::clock: registers[step.out] = run.now(); break;
        case Kind::read: registers[step.out] = run[variable_at(data, step.a)]; break;
        case Kind::copy: registers[step.out] = registers[step.a]; break;
        case Kind::apply:
          registers[step.out] = apply(step.op, registers[step.a], registers[step.b],
                                      registers[step.c], code->columns[step.column].get());
          break;
        case Kind::assign: run.set(variable_at(data, step.b), registers[step.a]); break;
        case Kind::call_with: registers[step.out] = data[step.b]; [[fallthrough]];
        case Kind::call:
          if (const Flow flow = operations[step.a](run, frame, registers + step.out);
              flow != Flow::go_on) {
            frame.next = static_cast<std::uint32_t>(next - code->instructions.data());
            return flow;
          }
          break;
        case Kind::jump: next = &code->instructions[step.out]; break;
        case Kind::jump_unless:
          if (std::isnan(registers[step.a]))
            throw ModelError("a condition or a range is not a number");
          if (registers[step.a] == 0) next = &code->instructions[step.out];
          break;
        case Kind::repeat:
          count_work(run, *code, step);
          next = &code->instructions[step.out];
          break;
        case Kind::end: return Flow::end;
        default: __builtin_unreachable();
      }
    }
  } catch (const ModelError& error) {
    add_place(error, *code, next[-1]);
  }
}

Flow Routine::resume(Run& run, Frame& frame) const { return interpret(run, frame); }

double Routine::operator()(Run& run) const {
  std::array<double, 128> few;
  Frame frame{few.data()};
  if (code->register_count > few.size()) [[unlikely]] {
    std::vector<double>& many = run[code->runtime->scratch].registers;
    if (many.size() < code->register_count) many.resize(code->register_count);
    frame.registers = many.data();
  }
  frame.registers[0] = 0;
  interpret(run, frame);
  return frame.registers[0];
}

}  // namespace saltus::language
