# What makes a test executable its own host. It has the same hooks as the host program.
ENTRY := $(BUILD)/lib/tine/libtine-entry.so
PRODUCT += $(ENTRY)

$(ENTRY): $(call objects,runtime/host/main.c runtime/host/entry/*.c) $(LIBTINE).0
	@mkdir -p $(@D)
	$(LINK) -shared $(LEAN) -Wl,-soname,$(@F),-z,now -Wl,-rpath,'$$ORIGIN/..' -o $@ $^
TEST_PACKAGES += automake libtool
