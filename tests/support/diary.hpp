#pragma once

#include <fmt/core.h>

#include <saltus/discrete/discrete.hpp>
#include <support/firings.hpp>

namespace saltus::test {

/// What processes did and when, as "what@time".
struct Diary : std::vector<std::string> {
  void write(const Run& run, const std::string& what) {
    push_back(fmt::format("{}@{:.9g}", what, run.now()));
  }
};

inline Process nap(Run& run, Diary* diary, const char* name, double length) {
  co_await after(length);
  diary->write(run, name);
}

/// Writes its name when it is done, or with a minus if it gives up.
inline Process job(Run& run, Diary* diary, const char* name, Resource resource, Request request,
                   double length) {
  const Hold hold = co_await run[resource].seize(request);
  if (hold) co_await after(length);
  diary->write(run, (hold ? "" : "-") + std::string(name));
}

inline std::vector<std::string> blocked_in(const Run& run) {
  std::vector<std::string> lines;
  for (const Blocked& blocked : blocked_processes(run)) lines.push_back(to_text(blocked));
  return lines;
}

}  // namespace saltus::test
