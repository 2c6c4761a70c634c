"""The cost of a case, beside the peers'."""

from toolkit import peers


def run(bench):
    everyone = list(peers.FRAMEWORKS)
    commands = peers.commands(bench, "quiet", 2000, peers.NO_SYSTEM_CALL, everyone)
    times = bench.time(commands)
    for peer in everyone[1:]:
        bench.ratio("2,000 cases, no system call", times, peer, "50x" if peer == "Check" else "")

    commands = peers.commands(bench, "many", 20000, peers.NO_SYSTEM_CALL, ["Tine", "googletest", "cmocka"])
    times = bench.time({**commands, "--isolate=suite": [*commands["Tine"], "--isolate=suite"]})
    bench.ratio("20,000 cases, no system call", times, "googletest", "1x")
    bench.ratio("20,000 cases, no system call", times, min("googletest", "cmocka", key=times.get),
                "2x", own="--isolate=suite")

    commands = peers.commands(bench, "calling", 2000, peers.SYSTEM_CALL, ["Tine", "Check"])
    bench.ratio("2,000 cases, a system call each", bench.time(commands), "Check", "10x")

    commands = peers.commands(bench, "forking", 2000, peers.FORK, ["Tine", "Check"])
    times = bench.time({**commands, "-j 1": [*commands["Tine"], "-j", "1"]}, runs=7)
    bench.ratio("2,000 cases, a fork each", times, "Check", "3.5x")
    bench.ratio("2,000 cases, a fork each", times, "Check", "2x", own="-j 1")
