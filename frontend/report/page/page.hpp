#pragma once

#include <saltus/frontend/report/recording/recording.hpp>
#include <saltus/frontend/report/tables.hpp>
#include <variant>

// What a report shows, with nothing of how it looks: that is for the scripts in assets/.

namespace saltus::page {

struct Series {
  /// What it is drawn as, and so what its rows hold.
  enum class Style : std::uint8_t {
    line,       ///< x, y
    faint,      ///< x, y
    rule,       ///< x, y
    points,     ///< x, y
    path,       ///< time, x, y
    opening,    ///< time, x, y
    band,       ///< x, middle, low, high
    estimates,  ///< x, y, and perhaps low and high
    bars        ///< left, right, height
  };

  std::string name;
  Style style;
  Sketch rows;
  std::size_t ink = 0;              ///< Picks a colour, and with it a shape.
  std::vector<std::string> labels;  ///< Of the first rows.
};

struct Scale {
  std::string name;
  bool is_log = false;
  std::vector<std::string> levels;  ///< The names of the values from 0, if they have any.
};

struct Chart {
  std::string title;
  std::string note;
  Scale x, y;
  std::vector<Series> series;
  bool is_over_time = false;  ///< It is wide, and shows the page's firings.
};

struct HeatMap {
  std::string title;
  std::string across, down;
  std::vector<double> columns, rows;
  std::vector<double> values;  ///< Row by row.
};

/// Runs that play side by side.
struct Animation {
  std::vector<Named<const Recording*>> sides;
};

struct Table {
  Cells cells;
  bool is_headline = false;  ///< If it is short, each row is shown large.
};

struct Listing {
  std::string title;
  std::string text;
};

using Block = std::variant<Chart, HeatMap, Animation, Table, Listing>;

struct Section {
  std::string title;
  std::string note;
  std::vector<Block> blocks;
};

struct Page {
  std::string title;
  std::string headline;
  std::string finding;  ///< What to take away, in a sentence.
  std::string problem;  ///< Why the run failed, if it did.
  std::vector<Named<Sketch>> firings;
  std::vector<Section> sections;  ///< One without blocks is left out.
};

inline constexpr std::size_t most_page_bytes = 5'000'000;

/// One file that needs no other. Whatever would take it past `most_page_bytes` is thinned or cut.
std::string to_html(const Page& page);

}  // namespace saltus::page
