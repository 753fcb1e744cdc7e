#!/usr/bin/env bash
# Checks that includes go one way: to a part lower down, and never in a circle among the folders of a part.
# Usage: layout SRC
set -euo pipefail
cd "$1"

# Lines of "FILE HEADER". Headers of runtime/ are not in here, and anyone may include them.
includes() {
    grep -rHo --include='*.[ch]' '^#include "[^"]*' -- * | sed 's/:#include "/ /' | while read -r file header; do
        [[ ! -e $header ]] || echo "$file $header"
    done
}

includes | awk '
    BEGIN { for (i = split("base label coverage compile fuzz experiment cli", parts); i > 0; i--) rank[parts[i]] = i }
    { split($1, from, "/"); split($2, to, "/") }
    !rank[from[1]] { print $1 ": its folder is none of the parts that docs/internals.md lists"; failed = 1; next }
    rank[to[1]] > rank[from[1]] { print $1 ": includes " $2 ", of a part above its own"; failed = 1 }
    END { exit failed }' >&2
includes | sed -E 's,/[^/ ]*( |$),\1,g' | sort -u | tsort >/dev/null
