# shellcheck shell=bash
# Sourced by bin/sidechat for `sidechat hook`, which an agent runs after every tool call.
# It exits when the event plainly needs nothing, and otherwise returns with stdin ready for Java,
# which has the last word. The marker files are those of notes/NoteFiles.java. For bash 3.2.

hook_notes_folder() {
  local state=${SIDECHAT_STATE_DIR:-${XDG_STATE_HOME:-${HOME:-~}/.local/state}/sidechat}
  while (($#)); do
    case $1 in
      --state-dir) state=${2:-} ;;
      --state-dir=*) state=${1#*=} ;;
    esac
    shift
  done
  notes=$state/notes
}

# Sets `value` to the first string in `input` that has this name.
hook_field() {
  local field="\"$1\"[[:space:]]*:[[:space:]]*\"([^\"]*)\""
  value=
  if [[ $input =~ $field ]]; then value=${BASH_REMATCH[1]}; fi
}

hook_has_work() {
  local notes session marker=pending
  local sub_agent='^[^{]*[{][^{]*"agent_id"[[:space:]]*:[[:space:]]*"'
  local note='"prompt"[[:space:]]*:[[:space:]]*"([^[:alnum:]"]|\\[nrt]|\\u....)*'
  note+='(/[Nn][Oo][Tt][Ee]|/[Bb][Tt][Ww]|[Nn][Oo][Tt][Ee]:)'
  [[ ${SIDECHAT_SIDE_QUESTION:-} != 1 && ! ${input:0:2048} =~ $sub_agent ]] || return 1

  hook_field hook_event_name
  case $value in
    UserPromptSubmit) [[ ! $input =~ $note ]] || return 0 ;;
    SessionStart) marker=json ;;
    '') return 1 ;;
  esac

  hook_notes_folder "$@"
  hook_field session_id
  session=$value
  # The notes of an unusual id are under a hash.
  [[ $session != *[!a-z0-9_-]* && ${#session} -le 100 ]] || return 0
  [[ -e $notes/claude.$session.$marker || -e $notes/codex.$session.$marker ]]
}

hook_filter() {
  local LC_ALL=C input='' value unread=''
  # `read` takes a byte at a time. The fields that matter come first, so a tool's output, which can
  # be megabytes, is left to cat.
  if IFS= read -r -d '' -n 1024 input; then
    if [[ $input == *'"session_id"'*'"PostToolUse'*'"tool_input"'* ]]; then
      unread=yes
    else
      input+=$(cat)
    fi
  fi
  if hook_has_work "$@"; then
    exec < <(printf %s "$input"; [[ -z $unread ]] || exec cat)
  else
    # The agent's write would fail if nobody read it to the end.
    [[ -z $unread ]] || cat >/dev/null || :
    exit 0
  fi
}

if [[ -t 0 ]]; then
  echo 'An agent runs this command. To set it up: sidechat hook install' >&2
  exit 1
fi
hook_filter "$@"
# If the launcher then finds no Java or no jar, that must not fail the agent. The notes stay pending.
trap 'cat >/dev/null; exit 0' EXIT
