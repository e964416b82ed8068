#pragma once

#include <gtest/gtest.h>

#include <saltus/frontend/cli/command.hpp>

#include "support/scratch.hpp"

namespace saltus::test {

using Words = std::vector<std::string>;

/// Calls the `saltus` command within the test's own process, and keeps what it last printed.
class CommandTest : public testing::Test {
 protected:
  cli::Exit call(const Words& words) {
    std::ostringstream out_stream;
    std::ostringstream err_stream;
    const cli::Exit exit =
        cli::run_command(words, {.out = out_stream, .err = err_stream, .is_interrupted = [this] {
                                   return is_interrupted;
                                 }});
    out = out_stream.str();
    err = err_stream.str();
    return exit;
  }

  /// Saves the model's text as "m.sal".
  cli::Exit call(const std::string& verb, const std::string& model, Words options = {}) {
    scratch.write("m.sal", model);
    options.insert(options.begin(), {verb, scratch.path("m.sal")});
    return call(options);
  }

  /// As `call`, with the results going into the folder "out".
  cli::Exit call_with_out(const std::string& verb, const std::string& model, Words options = {}) {
    options.insert(options.begin(), {"--out", scratch.path("out")});
    return call(verb, model, options);
  }

  Scratch scratch;
  bool is_interrupted = false;
  std::string out;
  std::string err;
};

}  // namespace saltus::test
