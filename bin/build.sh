# Sourced by bin/sidechat in a checkout, with $root and $jar set.
# shellcheck shell=bash disable=SC2154

# Runs find's expression on all that the jar is built from.
sources() {
  (cd "$root" && find pom.xml src/main openapi webui \
    \( -name node_modules -o -name dist -o -name test -o -name test-results -o -name example -o -name '*.tgz' \) -prune \
    -o ! -path webui "$@" 2>/dev/null)
}

is_stale() {
  [[ ! -f $jar || -n $(sources -newer "$jar" -print -quit) ]]
}

missing_for_build() {
  mkdir -p "$root/target" 2>/dev/null || true
  [[ -w $root/target ]] || { echo "write access to $root/target" && return; }
  [[ -x ${java%/java}/javac ]] || { echo "a JDK, version 17 or later" && return; }
  command -v mvn >/dev/null || { echo "Maven 3.8 or later" && return; }
  { command -v node && command -v npm; } >/dev/null || echo "Node 20 or later, with npm"
}

# The lock is a symlink to its holder's process id, which is made atomically and shows a dead holder.
lock_build() {
  local holder
  until ln -s $$ "$root/target/build.lock" 2>/dev/null; do
    holder=$(readlink "$root/target/build.lock") || continue
    if kill -0 "$holder" 2>/dev/null; then sleep 0.5; else rm -f "$root/target/build.lock"; fi
  done
}

build_if_stale() {
  is_stale || return 0
  local missing log=$root/target/build.log
  missing=$(missing_for_build)
  if [[ -n $missing ]]; then
    [[ -f $jar ]] || fail "Building needs $missing. Provide that and run this again."
    echo "sidechat: Running the last build. The source has changed, but building needs $missing." >&2
    return 0
  fi
  lock_build
  if is_stale; then
    echo "sidechat: Building. The first time takes a minute or two." >&2
    # A source dated in the future would make every build look stale.
    : >"$log"
    sources -newer "$log" -exec touch {} + || true
    # A running server keeps the old file open, so that must be moved away and not overwritten.
    [[ ! -f $jar ]] || mv -f "$jar" "$jar.last"
    if ! (cd "$root" && JAVA_HOME=${java%/bin/java} mvn -B -ntp -Dmaven.test.skip -Dassembly.skipAssembly package </dev/null 2>&1) |
      tee "$log" | show_steps >&2; then
      # Hooks and editors never build, and go on with the last build.
      mv -f "$jar.last" "$jar" 2>/dev/null || rm -f "$jar"
      rm -f "$root/target/build.lock"
      fail "The build failed. Its output is in $log."
    fi
  fi
  rm -f "$jar.last" "$root/target/build.lock"
}

show_steps() {
  local line
  while IFS= read -r line; do
    case $line in
      *'(default-compile)'*) echo "  compiling the service" ;;
      *'(web)'*) echo "  building the page" ;;
      *'(default-jar)'*) echo "  packing" ;;
    esac
  done
}
