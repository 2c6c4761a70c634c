DECLARED := $(BUILD)/lib/tine/declared.so
PRODUCT += $(DECLARED)
MODULES += jansson

$(BUILD)/obj/harness/declared/%.o: FOLDER_CFLAGS = -fvisibility=hidden $(call cflags,jansson)

$(DECLARED): $(call objects,harness/declared/*.c) $(HARNESS) $(SUPPORT)
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,--exclude-libs,ALL,-z,defs -o $@ $^ $(call libs,jansson)
