#!/bin/sh
printf '%s|' "$GREETING" "$@"
if [ "$1" = made ]; then touch made; fi
[ "$1" != fail ]
