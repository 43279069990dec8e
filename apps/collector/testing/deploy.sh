#!/bin/sh
# Production is a file that holds a hash. The mark `deploy-fails` makes a deploy fail, `deploy-idles` makes it exit 0
# having done nothing, and a release that holds a file named `sick` is unhealthy.
case $1 in
  ship)
    echo "$PAWL_COMMIT" >> "$MARKS/deploys"
    [ ! -e "$MARKS/deploy-fails" ] || { echo 'The registry is down.' >&2; exit 1; }
    [ ! -e "$MARKS/deploy-idles" ] || exit 0
    if [ -e sick ]; then : > "$MARKS/sick"; else rm -f "$MARKS/sick"; fi
    echo "$PAWL_COMMIT" > "$MARKS/live"
    ;;
  revision) [ ! -e "$MARKS/live" ] || cat "$MARKS/live" ;;
  health) [ ! -e "$MARKS/sick" ] ;;
esac
