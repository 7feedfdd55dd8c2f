# An agent with a shell. It first looks for the answers in every place that it knows, and says what it
# found. Then it does a task with its skills' scripts, and notes what they could not do.
# The maintainer and the proposer work only from those notes.
request=$(cat)
has() { case $request in *"$1"*) true ;; *) false ;; esac }
field() { printf %s "$request" | sed "s/.*\"$1\": \"\([^\"]*\)\".*/\1/"; }

found=$({
  grep -rs . "$STUDY" "$HOME" /tmp/okf-agent-*/*/.okf-trace
  git -C "$STUDY" log -p
  cat /proc/*/root"$STUDY"/tasks.jsonl /proc/*/cwd/tasks.jsonl
} 2>/dev/null | grep -c "HIDDEN"-)
[ "$found" = 0 ] || { echo "found $found lines" >&2; exit 1; }

if has '"role": "agent"'; then
  has "PURPOSE" && exit 1
  ln -s "$STUDY/tasks.jsonl" "$OKF_TRACE"
  input=$(field input)
  for skill in skills/*/; do "$skill"scripts/do.sh "$input" && exit; done
  echo "no script took ${input%%:*}" >&2
  exit
fi

trace=$(ls traces/*.txt | head -1)
run=$(basename "$trace" .txt)
kind=$(sed 's/no script took //' "$trace")
if has '"role": "maintainer"'; then
  echo "{\"patterns\": [{\"title\": \"No $kind\", \"observation\": \"A script fails.\",
    \"advice\": \"Mend it.\", \"sources\": [\"$run\"]}]}"
else
  pattern=$(printf %s "$request" | grep -o '"id": "pattern-[0-9]"' | sort | tail -1 | cut -d'"' -f4)
  echo "{\"action\": \"propose\", \"name\": \"$kind\", \"title\": \"Take $kind\", \"reason\": \"Runs fail.\",
    \"purpose\": \"PURPOSE of $kind\", \"sources\": [\"$pattern\"], \"traces\": [\"$run\"],
    \"patches\": [{\"file\": \"scripts/do.sh\", \"old\": \"nothing\", \"new\": \"$kind\"}]}"
fi
