# What build systems call in the runner's place; see docs/build-systems.md.

PRODUCT += $(BUILD)/lib/tine/driver

$(BUILD)/lib/tine/driver: $(call objects,tools/driver/*.c) $(BUILD)/lib/libtine-run.so.1
	@mkdir -p $(@D)
	$(LINK) -Wl,-rpath,'$$ORIGIN/..' -o $@ $^
