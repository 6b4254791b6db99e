# cmake -DOUTPUT=FILE -P embed.cmake
# Puts the HTML report's styles and scripts into page.html, and writes what comes before and after
# its data as two C arrays.
cmake_minimum_required(VERSION 3.18)

# Appends a module to `script`, after those that it imports. They all share one scope there, so the
# imports themselves go. The other arguments are the modules that wait for this one.
function(append_module name)
  if(name IN_LIST ARGN)
    message(FATAL_ERROR "These scripts need each other: ${ARGN};${name}")
  elseif(name IN_LIST appended)
    return()
  endif()
  file(READ "${CMAKE_CURRENT_LIST_DIR}/script/${name}" text)
  string(REGEX MATCHALL "from \"\\./[a-z_]+\\.js" imports "${text}")
  list(TRANSFORM imports REPLACE ".*/" "")
  foreach(imported IN LISTS imports)
    append_module(${imported} ${ARGN} ${name})
  endforeach()
  string(REGEX REPLACE "\nimport {[^;]*;" "" text "${text}")
  string(REPLACE "\nexport " "\n" text "${text}")
  set(script "${script}${text}" PARENT_SCOPE)
  set(appended ${appended} ${name} PARENT_SCOPE)
endfunction()

# The page's security policy names its one script and one style sheet by SHA-256, in base 64.
function(policy_hash variable text)
  set(digits "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")
  string(SHA256 hex "${text}")
  foreach(index RANGE 42)
    math(EXPR first_nibble "${index} * 6 / 4")
    string(SUBSTRING "${hex}0" ${first_nibble} 2 byte)
    math(EXPR value "(0x${byte} >> (2 - ${index} * 6 % 4)) & 63")
    string(SUBSTRING "${digits}" ${value} 1 digit)
    string(APPEND encoded "${digit}")
  endforeach()
  set(${variable} "${encoded}=" PARENT_SCOPE)
endfunction()

function(c_array variable name text)
  string(HEX "${text}" hex)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  set(${variable} "static const unsigned char ${name}[] = {${bytes}};\n" PARENT_SCOPE)
endfunction()

set(script "\"use strict\";\n")
append_module(main.js)

# Other styles override the theme's.
file(GLOB styles RELATIVE "${CMAKE_CURRENT_LIST_DIR}/style" "${CMAKE_CURRENT_LIST_DIR}/style/*.css")
list(PREPEND styles theme.css layout.css)
list(REMOVE_DUPLICATES styles)
foreach(name IN LISTS styles)
  file(READ "${CMAKE_CURRENT_LIST_DIR}/style/${name}" text)
  string(APPEND style "${text}")
endforeach()

policy_hash(script_hash "${script}")
policy_hash(style_hash "${style}")
file(READ "${CMAKE_CURRENT_LIST_DIR}/page.html" page)
string(REGEX MATCH "^(.*)@data@(.*)$" page "${page}")
string(CONFIGURE "${CMAKE_MATCH_1}" before @ONLY)
string(CONFIGURE "${CMAKE_MATCH_2}" after @ONLY)
c_array(before page_before_data "${before}")
c_array(after page_after_data "${after}")
file(WRITE "${OUTPUT}" "${before}${after}")
