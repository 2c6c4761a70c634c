# The one Makefile. Each folder's build.mk adds its rules, and adds to these lists:
#
#   PRODUCT       files under $(BUILD) that `make install` copies to the same place under PREFIX
#   EXAMPLE       what the example's dev loop needs
#   SUITES        everything else that the tests need
#   UNITS         Check programs, which judge Tine from outside
#   MODULES       pkg-config modules that the build needs
#   PACKAGES      Debian packages for the product and the example
#   TEST_PACKAGES Debian packages for the tests; BENCH_PACKAGES, for the benchmarks
#
# $(BUILD) is laid out like an installation, so the programs run from it as they are.

VERSION := 0.2.0
PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

WARNINGS := -Wall -Wextra -Wshadow -Wmissing-prototypes
INCLUDES := -I. -I$(BUILD)/include
LANGUAGE := -std=gnu11 -D_GNU_SOURCE -DTINE_VERSION='"$(VERSION)"'
RUNNER := $(BUILD)/bin/runner

# $(call step,verb) goes before a command, and prints one line in its place.
ifneq ($(V),1)
.SILENT:
ifeq ($(findstring s,$(firstword -$(MAKEFLAGS))),)
step = printf '%-8s%s\n' $(1) '$(@:$(BUILD)/%=%)';
endif
endif

COMPILE = $(call step,compile) $(CC) $(LANGUAGE) $(INCLUDES) $(WARNINGS) -g -fPIC \
    $(FOLDER_CFLAGS) $(CPPFLAGS) $(CFLAGS)
LINK = $(call step,link) $(CC) $(CFLAGS) $(LDFLAGS)
ARCHIVE = $(call step,archive) rm -f $@ && $(AR) rcs

# $(call objects,folder/*.c) and $(call libs,pkg-config modules)
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(sort $(wildcard $(1))))
libs = $(shell $(PKG_CONFIG) --silence-errors --libs $(1))
cflags = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --silence-errors --cflags $(1)))

# Public headers live in a folder's include/ and are gathered under $(BUILD)/include.
HEADER_FOLDERS := $(wildcard runtime/include harness/include plugins/*/include)
HEADERS := $(foreach folder,$(HEADER_FOLDERS),\
    $(patsubst $(folder)/%,$(BUILD)/include/%,$(shell find $(folder) -type f)))

PRODUCT := $(HEADERS)
PACKAGES := gcc libc6-dev pkg-config

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.SUFFIXES:
.PHONY: all run suites units test clean help

include tools/setup/features.mk runtime/build.mk
include $(filter-out runtime/build.mk $(LEFT_OUT_FOLDERS:%=%/build.mk),\
    $(sort $(wildcard */build.mk)) $(sort $(wildcard */*/build.mk)))

all: $(PRODUCT) $(EXAMPLE)

suites: all $(SUITES) $(UNITS)

run: all
	$(RUNNER) -m "not slow" $(BUILD)/suites/example

units: suites
	@for unit in $(UNITS); do $$unit || exit 1; done

test: units
	$(RUNNER) $(TEST_OPTIONS) $(BUILD)/suites

install deb: $(PRODUCT)

clean:
	rm -rf $(BUILD)

help:
	@cat tools/setup/help.txt

$(BUILD)/obj/%.o: %.c $(BUILD)/flags | $(HEADERS) prerequisites
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c $< -o $@

define header_rule
$(BUILD)/include/%: $(1)/%
	@mkdir -p $$(@D)
	@cp $$< $$@
endef
$(foreach folder,$(HEADER_FOLDERS),$(eval $(call header_rule,$(folder))))

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
