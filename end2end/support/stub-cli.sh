#!/bin/sh
# Stands in for claude or codex. It records its arguments, runs a prompt of the form `SH:<command>`, and then records
# every byte that it is sent.

case $1 in
  --version) echo "9.9.9 (stub)" && exit ;;
  -p | debug) exit ;;
esac

record=$HOME/stub-$AGENTHUB_LANE
printf '%s\0' "$@" >"$record.new" && mv "$record.new" "$record.argv"
for prompt; do :; done
case $prompt in SH:*) eval "${prompt#SH:}" ;; esac

stty raw -echo
: >"$record.stdin"
# Like the real CLIs, it asks for bracketed paste.
printf '\033[?2004hstub ready\r\n'
exec cat >>"$record.stdin"
