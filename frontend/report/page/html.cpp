#include <fmt/core.h>

#include <saltus/frontend/report/page/film_json.hpp>
#include <saltus/frontend/report/page/json.hpp>
#include <saltus/frontend/report/page/page.hpp>

namespace saltus::page {

/// assets/page.html with its style and scripts, which the build puts together.
std::string_view page_template();

namespace {

constexpr std::string_view place_of_data = "{{data}}";

// At full size. These keep the page quick to open, and nearly always under its limit.
constexpr std::size_t rows_in_all_charts = 60'000, rows_in_a_series = 12'000;
constexpr std::size_t rows_in_all_points = 30'000, numbers_in_all_films = 550'000;
constexpr std::size_t times_of_a_label = 2000, labels_shown = 8;
constexpr std::size_t cells_in_a_table = 12'000, columns_in_a_table = 100;
constexpr std::size_t bytes_in_a_listing = 200'000, blocks_in_a_section = 64;

/// Writes the page's data, with a share of each of the allowances above.
class Writer {
 public:
  Writer(const Page& page, double share) : page_(page), share_(share) {
    std::vector<std::size_t> sizes;
    for (const Section& section : page.sections) {
      for (const Block& block : section.blocks) {
        if (const Chart* chart = std::get_if<Chart>(&block)) {
          for (const Series& series : chart->series) sizes.push_back(series.rows.size());
        }
      }
    }
    // The longer series share what the shorter leave.
    std::sort(sizes.begin(), sizes.end());
    std::size_t left = allowed(rows_in_all_charts);
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      series_rows_ = std::min(left / (sizes.size() - i), rows_in_a_series);
      left -= std::min(sizes[i], series_rows_);
    }
  }

  std::string json() const {
    const auto label_json = [this](const Named<Sketch>& label) {
      return fmt::format(R"({{"name":{},"columns":{}}})", json_text(label.name),
                         columns(label.thing, allowed(times_of_a_label)));
    };
    const auto section_json = [this](const Section& section) {
      return fmt::format(
          R"({{"title":{},"note":{},"blocks":{}}})", json_text(section.title),
          json_text(section.note, 1000),
          json_list(first(section.blocks, allowed(blocks_in_a_section)),
                    [this](const Block& block) { return std::visit(*this, block); }));
    };
    return fmt::format(R"({{"title":{},"headline":{},"finding":{},)"
                       R"("problem":{},"firings":{},"sections":{}}})",
                       json_text(page_.title), json_text(page_.headline),
                       json_text(page_.finding, 1000), json_text(page_.problem, 5000),
                       json_list(first(page_.firings, labels_shown), label_json),
                       json_list(page_.sections, section_json));
  }

  std::string operator()(const Chart& chart) const {
    const auto series_json = [this](const Series& series) {
      constexpr std::array styles{"line",    "faint", "rule",      "points", "path",
                                  "opening", "band",  "estimates", "bars"};
      Sketch rows = series.rows;
      rows.thin(series_rows_);
      return fmt::format(R"({{"name":{},"style":"{}","ink":{},"isEnvelope":{},)"
                         R"("labels":{},"columns":{}}})",
                         json_text(series.name), styles.at(static_cast<std::size_t>(series.style)),
                         series.ink, rows.is_envelope(), texts(series.labels),
                         columns(rows, series_rows_));
    };
    return fmt::format(
        R"({{"kind":"chart","title":{},"note":{},"x":{},"y":{},"isOverTime":{},"series":{}}})",
        json_text(chart.title), json_text(chart.note, 1000), scale(chart.x), scale(chart.y),
        chart.is_over_time, json_list(chart.series, series_json));
  }

  std::string operator()(const HeatMap& map) const {
    return fmt::format(
        R"({{"kind":"heatMap","title":{},"across":{},"down":{},"columns":{},"rows":{},"values":{}}})",
        json_text(map.title), json_text(map.across), json_text(map.down), json_column(map.columns),
        json_column(map.rows), json_column(map.values));
  }

  std::string operator()(const Animation& animation) const {
    const std::size_t sides = animation.sides.size();
    const auto side_json = [&](const Named<const Recording*>& side) {
      const Recording& run = *side.thing;
      const auto is_cut = [](const Named<Trace>& point) { return point.thing.rows.is_envelope(); };
      const auto point_json = [&](const Named<Trace>& point) {
        const std::size_t rows = allowed(rows_in_all_points) / sides / run.points.size();
        return fmt::format(R"({{"name":{},"columns":{}}})", json_text(point.name),
                           columns(is_cut(point) ? point.thing.opening : point.thing.rows, rows));
      };
      double to = run.to;
      for (const Named<Trace>& point : run.points) {
        if (is_cut(point)) to = std::min(to, point.thing.opening.column(0).back());
      }
      return fmt::format(R"({{"name":{},"from":{},"to":{},"isCut":{},"points":{},"film":{}}})",
                         json_text(side.name), json_number(run.from), json_number(to), to < run.to,
                         json_list(run.points, point_json),
                         film_json(run.film, allowed(numbers_in_all_films) / sides));
    };
    return fmt::format(R"({{"kind":"animation","sides":{}}})",
                       json_list(animation.sides, side_json));
  }

  std::string operator()(const Table& table) const {
    const std::size_t width = std::min(table.cells.front().size(), columns_in_a_table);
    const auto rows = first(table.cells, 1 + allowed(cells_in_a_table) / width);
    return fmt::format(R"({{"kind":"table","isHeadline":{},"leftOut":{},"rows":{}}})",
                       table.is_headline, table.cells.size() - rows.size(),
                       json_list(rows, [](const std::vector<std::string>& row) {
                         return texts(first(row, columns_in_a_table));
                       }));
  }

  std::string operator()(const Listing& listing) const {
    return fmt::format(R"({{"kind":"listing","title":{},"text":{}}})", json_text(listing.title),
                       json_text(listing.text, allowed(bytes_in_a_listing)));
  }

 private:
  std::size_t allowed(std::size_t most) const {
    return static_cast<std::size_t>(share_ * static_cast<double>(most));
  }

  template <class Item>
  static std::span<const Item> first(const std::vector<Item>& items, std::size_t most) {
    return std::span(items).first(std::min(items.size(), most));
  }

  static std::string texts(std::span<const std::string> items) {
    return json_list(items, [](const std::string& text) { return json_text(text); });
  }

  static std::string scale(const Scale& scale) {
    return fmt::format(R"({{"name":{},"isLog":{},"levels":{}}})", json_text(scale.name),
                       scale.is_log, texts(first(scale.levels, 100)));
  }

  static std::string columns(Sketch rows, std::size_t most_rows) {
    rows.thin(most_rows);
    std::vector<std::vector<double>> all(rows.width());
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = rows.column(i);
    return json_list(all, json_column);
  }

  const Page& page_;
  double share_;
  std::size_t series_rows_ = 0;
};

}  // namespace

std::string to_html(const Page& page) {
  std::string html(page_template());
  std::string data = Writer(page, 1).json();
  // With no share left there are no blocks, so this ends.
  for (double share = 1; html.size() + data.size() >= most_page_bytes;) {
    data = Writer(page, share *= 0.7).json();
  }
  return html.replace(html.find(place_of_data), place_of_data.size(), data);
}

}  // namespace saltus::page
