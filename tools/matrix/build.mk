# Other compilers, linkers, systems and processors; docs/installing.md has the table.

MATRIX := build-matrix
MATRIX_ROWS := gcc clang c99 c11 c17 c23 mold lld gold gcovr debian-13 aarch64

.PHONY: cross matrix matrix-tests

# What a row builds and runs. All that it compiles goes through the `cc` and `c++` on PATH.
TESTS := assertions check_* cmocka faults faults_in_fixtures fixtures glib googletest mocks processes \
    programs rewinding tables toolchains unity
MATRIX_SUITES = $(patsubst %.c,$(BUILD)/%.so,$(wildcard $(TESTS:%=suites/integration/test_%.c)))

matrix-tests: $(BUILD)/units/check_support $$(PRODUCT) $$(MATRIX_SUITES)
	CK_VERBOSITY=minimal $<
	$(RUNNER) -q -rfEs $(TEST_OPTIONS) $(MATRIX_SUITES)

# What the tests need in Debian 13, less the large programs that no row uses.
matrix: export MATRIX_PACKAGES = $(sort $(PACKAGES) \
    $(filter-out aubio-tools chromium cmake meson,$(TEST_PACKAGES)))
matrix: export MATRIX_LIBRARIES = check \
    $(filter-out libclang-%,$(filter lib%-dev zlib%-dev,$(MATRIX_PACKAGES)))

# One row after the other, since some share a build.
matrix: | prerequisites
	@failed=; for row in $(or $(ONLY),$(MATRIX_ROWS)); do \
	    printf '\n%s\n' "--- $$row"; \
	    MAKE="$(MAKE)" tools/matrix/row $(MATRIX) $$row || failed="$$failed $$row"; \
	done; [ -z "$$failed" ] || { echo "Failed:$$failed" >&2; exit 1; }

# The runtime and the runner for aarch64, compiled and linked by clang.
CROSS := build-cross
CROSS_ROOT := $(abspath $(CROSS))/packages

cross: $(CROSS)/unpacked
	PKG_CONFIG_SYSROOT_DIR=$(CROSS_ROOT) \
	PKG_CONFIG_LIBDIR=$(CROSS_ROOT)/usr/lib/aarch64-linux-gnu/pkgconfig \
	    $(MAKE) BUILD=$(CROSS) PROCESSOR=aarch64 MODULES="$(HARNESS_MODULES)" \
	    CC="clang --target=aarch64-linux-gnu --sysroot=$(CROSS_ROOT)" CPPFLAGS=-Werror \
	    LDFLAGS="-fuse-ld=lld -Wl,--no-undefined" $(CROSS)/bin/runner $(CROSS)/lib/tine/host

$(CROSS)/unpacked: harness/build.mk tools/matrix/build.mk | prerequisites
	tools/matrix/unpack-packages $(CROSS_ROOT) arm64 libc6-dev libgcc-$$(gcc -dumpversion)-dev \
	    $(HARNESS_PACKAGES) libjansson-dev
	@touch $@
