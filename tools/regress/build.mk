# tine-regress. All but its command line is a library, which the regression suite links too.

MODULES += jansson zlib
PACKAGES += libjansson-dev zlib1g-dev
TEST_PACKAGES += aubio-tools git
BENCH_PACKAGES += python3-mir-eval
PRODUCT += $(BUILD)/bin/tine-regress

REGRESS_CORE := $(BUILD)/obj/regress.a
REGRESS_LIBS = $(AUDIO_CORE) $(SUPPORT) $(AUDIO_LIBS) $(call libs,jansson zlib) -lm -pthread

$(BUILD)/obj/tools/regress/%.o: FOLDER_CFLAGS := -fvisibility=hidden

$(REGRESS_CORE): $(call objects,tools/regress/*.c tools/regress/events/*.c plugins/report/revision.c)
	$(ARCHIVE) $@ $^

$(BUILD)/bin/tine-regress: $(call objects,tools/regress/cli/*.c) $(REGRESS_CORE) $(AUDIO_CORE) $(SUPPORT)
	@mkdir -p $(@D)
	$(LINK) -o $@ $(filter %.o,$^) $(REGRESS_CORE) $(REGRESS_LIBS)

$(BUILD)/units/check_regress_events $(BUILD)/units/check_regress_pairing: $(REGRESS_CORE) $(AUDIO_CORE)
$(BUILD)/units/check_regress_%: UNIT_LIBS = $(call libs,jansson) $(AUDIO_LIBS)
$(REGRESSION_SUITE): $(REGRESS_CORE) $(AUDIO_CORE) $(SUPPORT)
$(BUILD)/suites/integration/test_regress_outputs.so: INTEGRATION_LIBS = $(call libs,sndfile) -lm
