#include <fmt/core.h>

#include <ostream>
#include <saltus/frontend/cli/progress_bar.hpp>

namespace saltus::cli {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

std::string duration_text(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", seconds);
  if (seconds < 6000) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.3g} h", seconds / 3600);
}

}  // namespace

ProgressBar::~ProgressBar() {
  if (is_shown_) terminal_ << erase_line << std::flush;
}

void ProgressBar::show(const Progress& progress) {
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
  if (elapsed.count() < 0.5) return;
  is_shown_ = true;
  terminal_ << std::string(erase_line) + progress_line(progress, replications_, elapsed.count())
            << std::flush;
}

std::string progress_line(const Progress& progress, std::uint64_t replications, double seconds) {
  constexpr std::size_t width = 24;
  const std::string place = replications == 1 && !std::isnan(progress.time)
                                ? fmt::format("t = {:.6g}", progress.time)
                                : fmt::format("{} of {}", progress.completed, replications);
  if (!(progress.share > 0)) return fmt::format("{}, {} so far", place, duration_text(seconds));
  const double share = std::min(progress.share, 1.0);
  return fmt::format("[{:<{}}] {:3.0f}%  {}, {} left",
                     std::string(static_cast<std::size_t>(share * width), '#'), width,
                     std::floor(100 * share), place, duration_text(seconds * (1 - share) / share));
}

}  // namespace saltus::cli
