#!/usr/bin/env bash
# Measures the PUBLISH throughput of the example broker and of Redis, and prints a Markdown table.
# Run .ci/clients first to install Redis. Usage: benches/broker.sh [PORT]; uses PORT and PORT + 1.
set -euo pipefail
shopt -s inherit_errexit
cd "$(dirname "$0")/.."
broker_port=${1:-6390}
redis_port=$((broker_port + 1))
PATH=$PWD/target/redis/bin:$PATH
round_count=5
pattern_count=10000
request_count=500000
# Redis tests every pattern on each publish, so it gets fewer requests when there are patterns.
scan_request_count=2560

cargo build --quiet --release --example broker
trap 'jobs -p | xargs -r kill 2>/dev/null || true' EXIT

# wait_for_reply PORT EXPECTED COMMAND...
wait_for_reply() {
    for _ in {1..100}; do
        [[ $(redis-cli -h 127.0.0.1 -p "$1" "${@:3}" 2>/dev/null) == "$2" ]] && return
        sleep 0.1
    done
    echo "port $1 did not reply $2 to ${*:3} within 10 s" >&2
    exit 1
}

# start_server PORT COMMAND...
start_server() {
    if (: <>"/dev/tcp/127.0.0.1/$1") 2>/dev/null; then
        echo "port $1 is in use" >&2
        exit 1
    fi
    timeout 600 prlimit --as=4000000000 "${@:2}" --bind 127.0.0.1 --port "$1" >/dev/null &
    wait_for_reply "$1" PONG PING
}

# subscribe_patterns PORT: subscribes one client, which discards its messages, to p0:*, p1:*, ...
subscribe_patterns() {
    local socket
    exec {socket}<>"/dev/tcp/127.0.0.1/$1"
    cat <&"$socket" >/dev/null &
    seq --format 'PSUBSCRIBE p%.0f:*' 0 $((pattern_count - 1)) >&"$socket"
    wait_for_reply "$1" "$pattern_count" PUBSUB NUMPAT
}

# measure_throughput PORT REQUEST_COUNT CHANNEL DELIVERY_COUNT: prints publishes per second.
measure_throughput() {
    wait_for_reply "$1" "$4" PUBLISH "$3" x
    redis-benchmark -h 127.0.0.1 -p "$1" -P 64 -c 4 -n "$2" --csv PUBLISH "$3" x 2>/dev/null |
        awk -F'"' 'NR == 2 { printf "%.0f\n", $4 }'
    # Fails if the subscriber was disconnected during the run.
    wait_for_reply "$1" "$4" PUBLISH "$3" x
}

print_median() { printf '%s\n' "$@" | sort -n | sed -n "$(($# / 2 + 1))p"; }

# print_row LABEL REDIS_REQUEST_COUNT CHANNEL DELIVERY_COUNT: measures in alternating rounds.
print_row() {
    local broker_rates=() redis_rates=()
    for _ in $(seq "$round_count"); do
        broker_rates+=("$(measure_throughput "$broker_port" "$request_count" "$3" "$4")")
        redis_rates+=("$(measure_throughput "$redis_port" "$2" "$3" "$4")")
    done
    awk -v label="$1" -v broker="$(print_median "${broker_rates[@]}")" \
        -v redis="$(print_median "${redis_rates[@]}")" \
        'BEGIN { printf "| %s | %d | %d | %.2f |\n", label, broker, redis, broker / redis }'
}

start_server "$broker_port" "${CARGO_TARGET_DIR:-target}/release/examples/broker"
start_server "$redis_port" redis-server --save ''

echo "| Subscriptions | Broker, publishes/s | Redis, publishes/s | Ratio |"
echo "|---|--:|--:|--:|"
print_row "None" "$request_count" orders:1 0
subscribe_patterns "$broker_port"
subscribe_patterns "$redis_port"
print_row "$pattern_count patterns, no match" "$scan_request_count" orders:1 0
print_row "$pattern_count patterns, one match" "$scan_request_count" p77:1 1
