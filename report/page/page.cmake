# Joins the page's markup, styles and scripts into page_text.inc, again whenever one changes.
file(GLOB page_files CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/page.html"
     "${CMAKE_CURRENT_LIST_DIR}/script/*.js" "${CMAKE_CURRENT_LIST_DIR}/style/*")
add_custom_command(OUTPUT page_text.inc
                   COMMAND "${CMAKE_COMMAND}" -DOUTPUT=page_text.inc
                           -P "${CMAKE_CURRENT_LIST_DIR}/embed.cmake"
                   DEPENDS ${page_files} "${CMAKE_CURRENT_LIST_DIR}/embed.cmake" VERBATIM)
target_sources(report PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/page_text.inc")
