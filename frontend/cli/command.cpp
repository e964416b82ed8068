#include <ostream>
#include <saltus/frontend/cli/verbs.hpp>
#include <saltus/frontend/report/output_file.hpp>

namespace saltus::cli {
namespace {

Exit dispatch(Arguments arguments, const Console& console) {
  if (arguments.verb == Arguments::Verb::run || arguments.verb == Arguments::Verb::sweep) {
    arguments.cluster = console.cluster;
  } else if (console.cluster != nullptr && !console.cluster->leads()) {
    return Exit::done;
  }
  switch (arguments.verb) {
    case Arguments::Verb::run: return run(arguments, console);
    case Arguments::Verb::compare: return compare(arguments, console);
    case Arguments::Verb::sweep: return sweep(arguments, console);
    case Arguments::Verb::explain: return explain(arguments, console);
    case Arguments::Verb::print: console.out << arguments.text;
  }
  return Exit::done;
}

}  // namespace

Exit run_command(std::span<const std::string> words, const Console& console) {
  const auto complain = [&](Exit exit, std::string_view speaker, std::string_view message) {
    console.out.flush();
    console.err << speaker << message << (message.ends_with('\n') ? "" : "\n");
    return exit;
  };
  try {
    const Exit exit = dispatch(parse_arguments(words), console);
    if (!console.out.flush()) throw OutputError("cannot write to the standard output");
    return exit;
  } catch (const ModelFileError& error) {
    return complain(Exit::bad_input, "", error.what());
  } catch (const ModelError& error) {
    return complain(Exit::bad_input, "saltus: ", error.what());
  } catch (const std::bad_alloc&) {
    return complain(Exit::failed, "saltus: ", "out of memory");
  } catch (const std::exception& error) {
    return complain(Exit::failed, "saltus: ", error.what());
  }
}

}  // namespace saltus::cli
