# Run by the install. Writes index.html, from the editor's own page, and contents.json, for site/fetching.js.

set(site "${CMAKE_INSTALL_PREFIX}")
file(READ "${CMAKE_CURRENT_LIST_DIR}/../../lib/web/editor/page.html" page)

function(celmill_replace old new)
  string(FIND "${page}" "${old}" place)
  if(place LESS 0)
    message(FATAL_ERROR "The editor's page no longer has: ${old}")
  endif()
  string(REPLACE "${old}" "${new}" page "${page}")
  set(page "${page}" PARENT_SCOPE)
endfunction()

# So the browser itself keeps the page from reaching any other site.
set(policy "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; connect-src 'self'")
string(APPEND policy "; img-src data:; base-uri 'none'; form-action 'none'")
celmill_replace("<title>" "<meta http-equiv=\"Content-Security-Policy\" content=\"${policy}\" />\n    <title>")
celmill_replace("\"./main.js" "\"packaging/web/site/main.js")
celmill_replace("\"../shared/" "\"lib/web/shared/")
celmill_replace("\"./" "\"lib/web/editor/")
celmill_replace("</head>" "  <link rel=\"stylesheet\" href=\"packaging/web/site/site.css\" />\n  </head>")
celmill_replace("Reading the art…" "Loading… This page starts only from a web server, and not from a file.")
file(WRITE "${site}/index.html" "${page}")

file(SIZE "${site}/packaging/web/wasm/celmill.wasm" bytes)
file(GLOB_RECURSE samples RELATIVE "${site}/samples" "${site}/samples/*")
list(JOIN samples "\", \"" samples)
file(WRITE "${site}/contents.json" "{\"module_bytes\": ${bytes}, \"samples\": [\"${samples}\"]}\n")
