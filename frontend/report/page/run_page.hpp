#pragma once

#include <saltus/frontend/report/page/sections.hpp>

namespace saltus::page {

/// Runs an experiment, and gathers what its page needs: the first replication's curves, and the
/// spread of all.
class RunPage {
 public:
  RunPage(const Model& model, const Experiment& experiment, const Presentation& presentation);

  Results run(const Listener& listener);
  std::string html(const Results& results) const;

 private:
  /// A plotted curve's median and 5 to 95% band.
  struct Band {
    std::size_t plot, curve, column;
    Sketch rows{3};
  };

  void plan_bands();
  Listener listening(const Listener& next);
  void narrow(Rows& series) const;

  Chart chart_of(std::size_t plot, bool has_bands) const;
  Section curves(const Results& results) const;
  Section distributions(const Results& results) const;

  const Model& model_;
  const Experiment& experiment_;
  const Presentation& presentation_;
  Plots plots_;
  Experiment wider_;       ///< With a column for each band.
  std::size_t own_width_;  ///< Of a row of the series, without those.

  Recording first_;
  Queues queues_;
  std::vector<Band> bands_;
  std::vector<Histogram> reports_;
};

}  // namespace saltus::page
