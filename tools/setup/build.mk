# Packages, flags, installation, pkg-config files and the lint.

.PHONY: setup prerequisites install uninstall lint lint-python format

# `make setup run` installs what the example needs; other goals add their own packages.
setup_packages = $(PACKAGES) \
    $(if $(filter-out setup run all install dist deb,$(MAKECMDGOALS)),$(TEST_PACKAGES)) \
    $(if $(filter dist deb,$(MAKECMDGOALS)),$(PACKAGING_PACKAGES)) \
    $(if $(filter lint format,$(MAKECMDGOALS)),clang-format clang-tidy flake8 mypy) \
    $(if $(filter bench%,$(MAKECMDGOALS)),$(BENCH_PACKAGES))

setup:
	@tools/setup/install-packages $(sort $(setup_packages))

prerequisites: | $(filter setup,$(MAKECMDGOALS))
	@tools/setup/check-prerequisites "$(firstword $(CC))" "$(PKG_CONFIG)" "$(LACKING)" \
	    "$(foreach feature,$(LACKING),$($(feature)_MODULES))" $(sort $(MODULES))

# Every object depends on $(BUILD)/flags, which is written anew when these differ from its text.
BUILD_FLAGS := $(strip $(CC) $(VERSION) $(WITHOUT) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS))
ifneq ($(wildcard $(BUILD)/flags),)
ifneq ($(BUILD_FLAGS),$(file <$(BUILD)/flags))
.PHONY: $(BUILD)/flags
endif
endif

$(BUILD)/flags:
	@mkdir -p $(@D)
	@printf '%s\n' '$(subst ','\'',$(BUILD_FLAGS))' >$@

INSTALLED = $(sort $(PRODUCT:$(BUILD)/%=%))

# A shell may have left the ~ of PREFIX=~/.local as it is.
INSTALL_PREFIX = $(if $(filter ~ ~/%,$(firstword $(PREFIX))),$(subst ^~,$(HOME),^$(PREFIX)),$(PREFIX))

install:
	@tools/setup/install "$(BUILD)" "$(DESTDIR)" "$(INSTALL_PREFIX)" $(INSTALLED)

uninstall:
	@tools/setup/uninstall "$(DESTDIR)" "$(INSTALL_PREFIX)" $(INSTALLED)

# $(call pkg_config_file,folder/name.pc.in) is the recipe for $(BUILD)/lib/pkgconfig/name.pc.
pkg_config_file = mkdir -p $(@D) && \
    sed -e 's|@PREFIX@|$(abspath $(BUILD))|' -e 's|@VERSION@|$(VERSION)|' $(1) >$@

CODE_FOLDERS := $(wildcard runtime harness plugins conftest suites tools)
CODE ?= $(shell find $(CODE_FOLDERS) -name '*.[ch]' -o -name '*.[ch]pp')

format: | prerequisites
	clang-format -i $(CODE)

OTHER_PROCESSORS = $(filter-out runtime/platform/$(PROCESSOR)/%,$(wildcard runtime/platform/*/processor.c))

# `make lint CODE="a.c b.h"` checks those files alone.
lint: $(addprefix tidy/,$(filter-out $(OTHER_PROCESSORS),$(filter %.c %.cpp,$(CODE)))) | prerequisites
	@awk -f tools/lint/layers.awk docs/architecture.md $(filter-out suites/%,$(CODE))
	@awk -f tools/lint/platform.awk $(filter-out suites/% runtime/platform/%,$(CODE)) </dev/null
	@clang-format --dry-run --Werror $(CODE)

ifeq ($(origin CODE),file)
lint: lint-python
endif

# The scripts that have no type annotations are left out.
UNTYPED := assertions audio audio_quality cases check compiling devloop ecosystem main regress \
    reports shapes startup toolkit/bench toolkit/peers
SCRIPTS = $(filter-out $(UNTYPED:%=tools/bench/%.py),$(shell find $(CODE_FOLDERS) -name '*.py'))

lint-python: | prerequisites
	@flake8 --max-line-length=120 $(SCRIPTS)
	@mypy --disallow-untyped-defs --ignore-missing-imports --follow-imports=silent \
	    --no-error-summary --cache-dir=$(BUILD)/mypy $(SCRIPTS)

# The analyser stops after this many steps in a function; its default takes five times as long.
ANALYSIS := -Xclang -analyzer-config -Xclang max-nodes=25000

tidy/%.c: | $(HEADERS) prerequisites
	@clang-tidy --quiet $*.c -- $(LANGUAGE) $(WARNINGS) $(ANALYSIS) $(INCLUDES) \
	    $(call cflags,$(MODULES)) 2>/dev/null

tidy/%.cpp: | $(HEADERS) prerequisites
	@clang-tidy --quiet $*.cpp -- -std=c++17 -Wall -Wextra $(ANALYSIS) $(INCLUDES) 2>/dev/null
