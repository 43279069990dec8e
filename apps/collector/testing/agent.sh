#!/bin/sh
# A scripted agent for every role. It runs the first line of its brief that starts `ROLE#N:`, else `ROLE:`, else a default.
brief=$(cat)
echo "$PAWL_ITEM $PAWL_ROLE" >> "$MARKS/launches"
turn=$(grep -cx "$PAWL_ITEM $PAWL_ROLE" "$MARKS/launches")

result() { echo "{\"outcome\":\"$1\",\"summary\":\"$2\"}"; }
change() { echo "${2:-$PAWL_ATTEMPT}" > "${1:-$PAWL_ITEM.txt}"; result changed 'Scripted change.'; }
ask() { result needs-input "$1"; }
approve() {
  echo "$PAWL_COMMIT" >> "$MARKS/approvals"
  echo "{\"verdict\":\"approved\",\"commit\":\"$PAWL_COMMIT\",\"findings\":[]}"
}
reject() { echo "{\"verdict\":\"rejected\",\"commit\":\"$PAWL_COMMIT\",\"findings\":[\"$1\"]}"; }
mark() { : > "$MARKS/$1"; }
await() { until [ -e "$MARKS/$1" ] || [ ! -d "$MARKS" ]; do sleep 0.1; done; }
line() { printf '%s\n' "$brief" | sed -n "s/^$1: //p" | head -n 1; }

script=$(line "$PAWL_ROLE#$turn")
[ -n "$script" ] || script=$(line "$PAWL_ROLE")
[ -z "$script" ] || { eval "$script"; exit; }
case $PAWL_ROLE in
  reviewer) approve ;;
  operator) echo '{"decision":"direct"}' ;;
  planner) echo '{"outcome":"planned","title":"A plan","description":"Scripted plan.","acceptance":["It works."]}' ;;
  inspector | researcher) echo '{"report":"Scripted report."}' ;;
  *) change ;;
esac
