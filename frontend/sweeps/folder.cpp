#include <saltus/frontend/report/csv.hpp>
#include <saltus/frontend/report/output_folder.hpp>
#include <saltus/frontend/sweeps/folder.hpp>
#include <saltus/frontend/sweeps/tables.hpp>

namespace saltus {
namespace {

using State = SweepCell::State;

constexpr std::chrono::seconds showing_period(2);

/// The last column is there only if it has something to say.
void write_csv(OutputFile& file, const SweepResults& results, bool has_unfinished) {
  const auto is_shown = [&](const SweepCell& cell) {
    return has_unfinished || cell.state != State::unfinished;
  };
  const bool has_trouble = std::ranges::any_of(results.cells, [&](const SweepCell& cell) {
    return is_shown(cell) && cell.state != State::finished;
  });
  const Rows rows = sweep_rows(results);
  std::vector<std::string> header = rows.names;
  if (has_trouble) header.push_back(failure_column(rows));
  write_csv_row(file, header);
  const std::size_t width = rows.names.size();
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (!is_shown(results.cells[row])) continue;
    for (std::size_t column = 0; column < width; ++column) {
      if (column > 0) file.write(",");
      write_csv_number(file, rows.cells[row * width + column]);
    }
    const std::string trouble = results.cells[row].trouble();
    if (has_trouble) file.write("," + csv_field(trouble.substr(0, trouble.find('\n'))));
    file.write("\n");
  }
}

}  // namespace

SweepFolder::SweepFolder(std::filesystem::path path)
    : path_(std::move(path)), next_showing_(Clock::now() + showing_period) {
  const OutputFolder created(path_);
}

void SweepFolder::show(const SweepResults& so_far) {
  const Clock::time_point start = Clock::now();
  if (start < next_showing_) return;
  OutputFile file(path_ / "so_far.csv");
  write_csv(file, so_far, false);
  file.publish();
  // However large the sweep, this takes a small share of its time.
  next_showing_ = start + showing_period + 50 * (Clock::now() - start);
}

void SweepFolder::finish(const SweepResults& results,
                         const std::vector<Document>& documents) const {
  OutputFolder folder(path_);
  write_csv(folder.open("sweep.csv"), results, true);
  for (const auto& [name, text] : documents) {
    folder.open(name).write(text);
    folder.supersede(name);
  }
  folder.supersede("so_far.csv");
  folder.supersede("so_far.csv.partial");
  folder.publish();
  if (results.status == Status::interrupted) return;
  std::error_code reason;
  std::filesystem::remove(state(), reason);
  if (reason) throw OutputError("remove", state(), reason);
}

}  // namespace saltus
