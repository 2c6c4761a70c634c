# `make fuzz` runs each tools/fuzz/NAME.c under libFuzzer, ASan and UBSan for FUZZ_SECONDS;
# `make fuzz/NAME` runs one. A NAME.dict beside it is its dictionary, and a folder NAME/ its seeds.
# Inputs that fail are left in $(BUILD)/fuzz/. A target names what it links:
#
#   $(BUILD)/fuzz/NAME: $(call fuzzed,folder/*.c)
#   $(BUILD)/fuzz/NAME: FUZZ_LIBS = -lfoo

FUZZ_SECONDS ?= 10
FUZZ_CC ?= clang
FUZZ_FLAGS := -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
TEST_PACKAGES += clang libclang-rt-dev g++

fuzzed = $(patsubst $(BUILD)/obj/%,$(BUILD)/obj/fuzzed/%,$(call objects,$(1)))

.PHONY: fuzz
fuzz: $(patsubst tools/%.c,%,$(wildcard tools/fuzz/*.c))

fuzz/%: $(BUILD)/fuzz/%
	@mkdir -p $<.corpus
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=10 -verbosity=0 -print_final_stats=1 \
	    -artifact_prefix=$<- $(addprefix -dict=,$(wildcard tools/$@.dict)) \
	    $<.corpus $(wildcard tools/$@/)

$(BUILD)/fuzz/%: $(BUILD)/obj/fuzzed/tools/fuzz/%.o $(BUILD)/obj/fuzzed/support.a
	@mkdir -p $(@D)
	$(call step,link) $(FUZZ_CC) $(FUZZ_FLAGS) -o $@ -Wl,--start-group $^ -Wl,--end-group $(FUZZ_LIBS)

$(BUILD)/obj/fuzzed/%.o: %.c | $(HEADERS) prerequisites
	@mkdir -p $(@D)
	$(call step,compile) $(FUZZ_CC) $(LANGUAGE) $(INCLUDES) $(call cflags,$(MODULES)) \
	    $(FUZZ_FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/fuzz/expression: $(call fuzzed,harness/select/expression.c harness/select/letters.c)

$(BUILD)/fuzz/reference: $(call fuzzed,$(AUDIO_SOURCES))
$(BUILD)/fuzz/reference: FUZZ_LIBS = $(AUDIO_LIBS) $(call libs,$(MEASUREMENT_MODULES))

$(BUILD)/fuzz/records $(BUILD)/fuzz/reports: $(BUILD)/obj/fuzzed/harness.a
$(BUILD)/fuzz/records $(BUILD)/fuzz/reports: FUZZ_LIBS = $(call libs,$(HARNESS_MODULES))

$(BUILD)/obj/fuzzed/support.a: $(SUPPORT_OBJECTS:$(BUILD)/obj/%=$(BUILD)/obj/fuzzed/%)
	$(ARCHIVE) $@ $^

$(BUILD)/obj/fuzzed/harness.a: $(call fuzzed,harness/harness.c harness/paths.c harness/binary/*.c \
        harness/collect/*.c harness/judge/*.c)
	$(ARCHIVE) $@ $^
