# What can be left out of a build. WITHOUT names it; `make` and `make install` leave out by default
# what lacks a library. Each file that users ask for then has a stand-in, which says why.

FEATURES := audio history xml

audio_MODULES := sndfile fftw3f fftw3 libebur128 libpng zlib
audio_FOLDERS := plugins/audio tools/audio tools/regress conftest suites/example suites/regression
audio_FILES := bin/tine-audio bin/tine-regress lib/tine/plugins/audio.so lib/pkgconfig/tine-audio.pc

history_MODULES := sqlite3
history_FOLDERS := plugins/history plugins/html tools/report suites/example
history_FILES := bin/tine-report lib/tine/plugins/history.so lib/tine/plugins/html.so

xml_MODULES := libxml-2.0
xml_FOLDERS := plugins/junit
xml_FILES := lib/tine/plugins/junit.so

lacks_modules = $(shell $(PKG_CONFIG) --exists $($(1)_MODULES) 2>/dev/null || echo $(1))

ifeq ($(origin WITHOUT)$(filter-out all install,$(MAKECMDGOALS)),undefined)
WITHOUT := $(strip $(foreach feature,$(FEATURES),$(call lacks_modules,$(feature))))
LACKING := $(WITHOUT)
endif

ifneq ($(filter-out $(FEATURES),$(WITHOUT)),)
$(error WITHOUT takes these words: $(FEATURES))
endif

LEFT_OUT_FOLDERS := $(foreach feature,$(WITHOUT),$($(feature)_FOLDERS))
STAND_INS := $(foreach feature,$(WITHOUT),$($(feature)_FILES:%=$(BUILD)/%))
PRODUCT += $(STAND_INS)

$(foreach feature,$(FEATURES),$(eval $($(feature)_FILES:%=$(BUILD)/%): FEATURE := $(feature)))
EXCUSE = this Tine was built without $(FEATURE); install the development files of \
    $($(FEATURE)_MODULES), and build it again

$(filter $(BUILD)/bin/%,$(STAND_INS)): $(BUILD)/flags
	@mkdir -p $(@D)
	@printf '#!/bin/sh\necho "%s" >&2\nexit 2\n' '$(@F): error: $(EXCUSE)' >$@ && chmod +x $@

$(filter %.so,$(STAND_INS)): tools/setup/stand_in.c $(BUILD)/flags | $(HEADERS) prerequisites
	@mkdir -p $(@D)
	$(COMPILE) $(LDFLAGS) -shared -DNAME='"$(basename $(@F))"' -DEXCUSE='"$(EXCUSE)"' -o $@ $<

# pkg-config names a requirement that it cannot find.
$(filter %.pc,$(STAND_INS)):
	@mkdir -p $(@D)
	@printf '%s\n' 'Name: $(basename $(@F))' 'Description: $(EXCUSE)' 'Version: $(VERSION)' \
	    'Requires: a-build-of-tine-with-$(FEATURE)' >$@

$(BUILD)/lib/pkgconfig/tine-audio.pc: $(BUILD)/flags
