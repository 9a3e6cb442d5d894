#!/bin/sh
. "$1"
printf '{"word": "%s", "items": "%s", "flag": "%s", "check": "%s"}\n' "$word" "$list" "$flag" "$_ansible_check_mode"
