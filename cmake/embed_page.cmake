# cmake -DASSETS=folder -DCHART_JS=file -DOUTPUT=source.cpp -P embed_page.cmake
# Puts the report's style and scripts into its page, and that into a C++ string.
file(READ ${CHART_JS} chart_js)
string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" chart_js "${chart_js}")
file(READ ${ASSETS}/style.css style)
foreach(name basics scales charts zoom tables film stage player page)
  file(READ ${ASSETS}/${name}.js script)
  string(APPEND scripts "\n${script}")
endforeach()
file(READ ${ASSETS}/page.html page)
string(CONFIGURE "${page}" page @ONLY)

file(WRITE ${OUTPUT} "#include <string_view>
namespace saltus::page {
std::string_view page_template() { return R\"saltus_page(${page})saltus_page\"; }
}
")
