#!/bin/sh
# The only scripted part of the canary: what each agent would have written and said.
here=$(dirname "$0")
echo "$PAWL_ATTEMPT" >> "$here/processes"
brief=$(cat)
changed() { echo '{"outcome":"changed","summary":"Scripted."}'; }
case $PAWL_ROLE:$PAWL_ITEM in
  reviewer:*) echo "{\"verdict\":\"approved\",\"commit\":\"$PAWL_COMMIT\",\"findings\":[]}" ;;
  proposer:*) cat "$here/proposal.json" ;;
  resolver:*) rm bug && changed ;;
  builder:inc-gate-*) rm gate/broken && changed ;;
  builder:*) touch "$(printf '%s\n' "$brief" | sed -n 's/^Make the file //p' | head -n 1)" && changed ;;
esac
