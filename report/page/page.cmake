# Joins the page's markup, styles and scripts into page_text.inc, again whenever one changes.
file(GLOB page_files CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/page.html"
     "${CMAKE_CURRENT_LIST_DIR}/script/*" "${CMAKE_CURRENT_LIST_DIR}/style/*")
add_custom_command(OUTPUT page_text.inc
                   COMMAND "${CMAKE_COMMAND}" "-DPAGE=${CMAKE_CURRENT_LIST_DIR}"
                           -DOUTPUT=page_text.inc -P "${PROJECT_SOURCE_DIR}/cmake/EmbedPage.cmake"
                   DEPENDS ${page_files} "${PROJECT_SOURCE_DIR}/cmake/EmbedPage.cmake" VERBATIM)
target_sources(report PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/page_text.inc")
