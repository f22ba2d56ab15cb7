# Sourced by bin/sidechat, with $java, $jar and $options set.
# A class-data archive holds the classes already parsed and verified, which makes every start faster.
# It fits one jar and one JVM. Without it everything still works.
# shellcheck shell=bash disable=SC2154

archive_folder=${jar%/*}
[[ -w $archive_folder ]] || archive_folder=${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/sidechat
archive=$(cksum <<<"$java $jar")
archive=$archive_folder/classes-${archive%% *}.jsa

archive_is_fresh() {
  [[ -f $archive && ! $jar -nt $archive && ! $java -nt $archive ]]
}

# A failure leaves an empty file, so that it is not tried again on every start.
make_archive() {
  local scratch
  mkdir -p "$archive_folder" 2>/dev/null && scratch=$(mktemp -d "$archive_folder/classes.XXXXXX") || return 0
  [[ ! -t 2 ]] || echo "sidechat: Preparing a fast start. This happens once." >&2
  local run=(env -i HOME="$scratch" "$java" "${options[@]}" -cp "$jar")
  {
    "${run[@]}" -XX:DumpLoadedClassList="$scratch/list" dev.sidechat.cli.ClassListRun &&
      "${run[@]}" -Xshare:dump -XX:SharedClassListFile="$scratch/list" -XX:SharedArchiveFile="$scratch/jsa"
  } </dev/null >"$archive_folder/classes.log" 2>&1 || : >"$scratch/jsa"
  mv -f "$scratch/jsa" "$archive"
  rm -rf "$scratch"
}
