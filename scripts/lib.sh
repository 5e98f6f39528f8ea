# Shared by the scripts that run test servers. Everything lives under .tools/,
# and every server listens on loopback only.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools=$root/.tools

listening() { (exec 3<>"/dev/tcp/127.0.0.1/$1") 2>/dev/null; }

# launch DIR PORT COMMAND... runs a server in the background, with its log and
# pid in DIR, and returns once PORT accepts connections.
launch() {
  local dir=$1 port=$2
  shift 2
  if listening "$port"; then
    echo "port $port is in use; stop what listens there first" >&2
    return 1
  fi
  "$@" >>"$dir/log" 2>&1 </dev/null &
  echo $! >"$dir/pid"
  for _ in $(seq 1200); do
    listening "$port" && return
    kill -0 $! 2>/dev/null || break
    sleep 0.1
  done
  echo "$1 did not start; the end of $dir/log:" >&2
  tail -n 30 "$dir/log" >&2
  return 1
}

# halt DIR PORT kills the server that launch started in DIR. Its data stays.
halt() {
  [[ -f $1/pid ]] || return 0
  local pid
  pid=$(<"$1/pid")
  rm "$1/pid"
  # A pid file can outlive its process, and the number be given to another.
  [[ $(ps -ww -o args= -p "$pid") == *"$1"* ]] || return 0
  kill -9 "$pid"
  while listening "$2"; do sleep 0.1; done
}
