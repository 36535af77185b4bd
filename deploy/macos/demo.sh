# shellcheck shell=bash disable=SC2154,SC2034
# The rest of deploy/demo on a Mac, which has no private desktop: it types into a TextEdit
# window that opens behind the terminal. It shares that script's functions and variables.

# The results may be in a folder that the services cannot read, such as Documents.
export BACKSEAT_SOCKET=$scratch/backseat.sock BACKSEAT_STATE_DIR=$scratch/state

step 'Start a server, and TextEdit in the background'
(cd "$scratch" && exec backseat serve) &>server.log &
server=$!
note=backseat-$$.txt
touch "${TMPDIR:-/tmp}/$note"
open -g -b com.apple.TextEdit "${TMPDIR:-/tmp}/$note"
await 'the server' grep -q 'ready on' server.log
show backseat doctor || fail 'mend the problems above, then run this again'
await 'the editor' backseat wait-for --app com.apple.TextEdit --title "${note%.txt}" --quiet 0.3
show backseat windows

step 'Observe the editor, click into it and type'
show backseat observe --app com.apple.TextEdit --title "${note%.txt}" --output before.png
lease=$(field observation)
show backseat click 200,200 --observation "$lease"
show backseat type "$text" --observation "$(field observation)" --receipt receipt.json \
  --output after.png
show backseat wait-for --app com.apple.TextEdit --title "${note%.txt}" --text "$text" ||
  fail 'the editor does not hold what was typed'

step 'Use the first lease again, which must be refused'
show backseat click 200,200 --observation "$lease" --no-refresh || true
[[ $(field reason) == lease_consumed ]] || fail 'the spent lease was not refused'

step 'Verify the receipt and the journal'
show backseat verify receipt.json
show backseat verify --journal

step Done
echo "$results has before.png and after.png. The editor's window is still open, behind this one."
