HARNESS_MODULES := libelf libdw inih
HARNESS_PACKAGES := libelf-dev libdw-dev libinih-dev
MODULES += $(HARNESS_MODULES)
PACKAGES += $(HARNESS_PACKAGES)

HARNESS := $(BUILD)/obj/harness.a

$(HARNESS): $(filter-out %/main.o,$(call objects,harness/*.c harness/*/*.c))
	$(ARCHIVE) $@ $^

PRODUCT += $(RUNNER)

# Plugins' fragments are read after this one, so the runner's list of objects is expanded late.
.SECONDEXPANSION:
$(RUNNER): $(BUILD)/obj/harness/main.o $$(TERMINAL) $(HARNESS) $(SUPPORT)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(call libs,$(HARNESS_MODULES))
