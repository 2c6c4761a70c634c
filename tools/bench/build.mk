BENCH_PACKAGES += python3 python3-pytest time g++ libcriterion-dev libcmocka-dev libgtest-dev
BENCH_PACKAGES += cmake libjansson-dev
BENCH_PACKAGES += python3-hypothesis librapidcheck-dev

# Debian's own, which sees the packages above whatever else is on PATH.
PYTHON ?= /usr/bin/python3

.PHONY: bench

bench: all
	@$(PYTHON) -B tools/bench/main.py "$(abspath $(BUILD))" $(ONLY)
