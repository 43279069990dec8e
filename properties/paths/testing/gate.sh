#!/bin/sh
# Stands for every agent, check, deploy, health probe and push hook. It waits for its script, and runs it once.
gates=$(dirname "$0")/marks
script=$gates/${1:-$PAWL_ATTEMPT}
until [ -e "$script" ] || [ ! -d "$gates" ]; do sleep 0.02; done
words=$(cat "$script")
rm "$script"
eval "$words"
