#include <saltus/core/sweeps/ledger.hpp>

namespace saltus::sweeps {

using experiments::Sample;
using experiments::Share;
using State = SweepCell::State;

Ledger::Ledger(const Design& design)
    : design_(design),
      width_(design.experiment.reports.size()),
      was_opened_(design.cells),
      unopened_(design.cells) {
  if (design.baseline) open(*design.baseline);
}

Ledger::Account& Ledger::open(std::size_t cell) {
  was_opened_[cell] = true;
  --unopened_;
  short_.insert(cell);
  const Sample empty(design_.is_paired());
  Account account{.goal = design_.fewest_replications};
  account.reports.assign(width_, empty);
  if (design_.baseline) account.differences = account.reports;
  return accounts_.emplace(cell, std::move(account)).first->second;
}

bool Ledger::awaits_baseline() const {
  return design_.baseline && accounts_.contains(*design_.baseline);
}

std::optional<std::size_t> Ledger::next_to_deal(std::size_t hands) {
  const bool is_crowded = waiting_ >= experiments::Work::most_waiting * hands;
  if (design_.baseline && short_.contains(*design_.baseline)) {
    // If all else waits for the baseline, holding it back would hold the sweep for ever.
    const Account& baseline = accounts_.at(*design_.baseline);
    if (!is_crowded || baseline.dealt == baseline.summed) return design_.baseline;
  }
  if (is_crowded) return std::nullopt;
  if (!short_.empty()) return *short_.begin();
  if (unopened_ == 0) return std::nullopt;
  while (was_opened_[next_]) ++next_;
  open(next_);
  return next_;
}

Share Ledger::deal(std::uint64_t wanted, std::size_t hands) {
  const std::optional<std::size_t> cell = next_to_deal(hands);
  if (!cell) return {};
  Account& account = accounts_.at(*cell);
  const std::uint64_t left = account.goal - account.dealt;
  // Toward the end, shares shrink so that all hands finish together.
  const std::uint64_t in_sight = left + unopened_ * std::min(design_.fewest_replications, wanted);
  const std::uint64_t count = std::min({wanted, left, (in_sight + hands - 1) / hands});
  if (count == left) short_.erase(*cell);
  return {*cell, std::exchange(account.dealt, account.dealt + count), count};
}

std::vector<Entry> Ledger::hand_in(Entry entry) {
  const std::size_t cell = entry.cell;
  const std::uint64_t first = entry.first;
  const auto account = accounts_.find(cell);
  if (account == accounts_.end()) return {};  // An earlier replication has failed.
  if (entry.error) short_.erase(cell);
  account->second.waiting.emplace(first, std::move(entry));
  ++waiting_;

  std::vector<Entry> summed;
  if (cell != design_.baseline && awaits_baseline()) return summed;
  sum_waiting(cell, summed);
  if (cell != design_.baseline || awaits_baseline()) return summed;
  for (auto next = accounts_.begin(); next != accounts_.end();) {
    sum_waiting((next++)->first, summed);
  }
  return summed;
}

void Ledger::sum_waiting(std::size_t cell, std::vector<Entry>& summed) {
  while (accounts_.contains(cell)) {
    Account& account = accounts_.at(cell);
    const auto next = account.waiting.extract(account.summed);
    if (!next) return;
    --waiting_;
    sum(summed.emplace_back(std::move(next.mapped())));
  }
}

bool Ledger::replay(const Entry& entry) {
  if (entry.cell >= design_.cells || (entry.cell != design_.baseline && awaits_baseline()))
    return false;
  if (!was_opened_[entry.cell]) open(entry.cell);
  const auto found = accounts_.find(entry.cell);
  if (found == accounts_.end()) return false;
  Account& account = found->second;
  const std::uint64_t end = entry.first + entry.values.size() / width_;
  if (entry.first != account.summed || end > account.goal) return false;
  account.dealt = end;
  sum(entry);
  return true;
}

void Ledger::sum(const Entry& entry) {
  const std::size_t cell = entry.cell;
  Account& account = accounts_.at(cell);
  if (cell == design_.baseline) {
    baseline_values_.insert(baseline_values_.end(), entry.values.begin(), entry.values.end());
  }
  for (std::size_t start = 0; start + width_ <= entry.values.size(); start += width_) {
    const std::size_t partner = account.summed++ * width_;
    for (std::size_t k = 0; k < width_; ++k) {
      const double value = entry.values[start + k];
      account.reports[k].add(value);
      if (partner < baseline_values_.size()) {
        account.differences[k].add(value - baseline_values_[partner + k]);
      }
    }
  }

  if (entry.error) {
    // Those that came through would be a biased sample.
    if (cell == design_.baseline) baseline_values_.clear();
    std::ranges::fill(account.reports, Sample(false));
    std::ranges::fill(account.differences, Sample(false));
    SweepCell result = cell_of(cell, State::failed);
    result.error = entry.error;
    return close(cell, std::move(result));
  }
  if (account.summed < account.goal) return;
  SweepCell result = cell_of(cell, State::finished);
  const std::uint64_t needed = design_.replications_needed(account.summed, result.reports);
  account.goal = std::min(needed, design_.experiment.replications);
  if (account.goal > account.summed) {
    short_.insert(cell);
    return;
  }
  if (needed > account.summed) result.state = State::imprecise;
  close(cell, std::move(result));
}

SweepCell Ledger::cell_of(std::size_t cell, State state) const {
  const Account& account = accounts_.at(cell);
  SweepCell result{
      .point = point_of(design_.sweep.axes, cell), .state = state, .completed = account.summed};
  for (std::size_t k = 0; k < width_; ++k) {
    const std::string& name = design_.experiment.reports[k].name;
    result.reports.push_back(account.reports[k].estimate(name));
    if (!design_.baseline) continue;
    // Differences that happen to be all 0 or 1 are no proportion.
    Estimate& difference = result.differences.emplace_back(account.differences[k].estimate(name));
    difference.low = difference.value - difference.half_width;
    difference.high = difference.value + difference.half_width;
  }
  return result;
}

void Ledger::close(std::size_t cell, SweepCell result) {
  waiting_ -= accounts_.at(cell).waiting.size();
  accounts_.erase(cell);
  short_.erase(cell);
  ++closed_;
  newly_closed_.emplace_back(cell, std::move(result));
}

double Ledger::share_done() const {
  auto done = static_cast<double>(closed_);
  for (const auto& [cell, account] : accounts_) {
    done += static_cast<double>(account.summed) / static_cast<double>(account.goal);
  }
  return done / static_cast<double>(design_.cells);
}

void Ledger::take_closed(std::vector<SweepCell>& cells) {
  for (auto& [cell, result] : newly_closed_) cells[cell] = std::move(result);
  newly_closed_.clear();
}

void Ledger::take_all(std::vector<SweepCell>& cells) {
  take_closed(cells);
  for (const auto& [cell, account] : accounts_) cells[cell] = cell_of(cell, State::unfinished);
}

}  // namespace saltus::sweeps
