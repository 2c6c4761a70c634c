# Check's interface, on Tine's runtime. It needs Check's header, and nothing of Check's library.

LIBTINE_CHECK := $(BUILD)/lib/libtine-check.so
PRODUCT += $(LIBTINE_CHECK).0 $(LIBTINE_CHECK) $(ADAPTERS)/check.so $(BUILD)/lib/pkgconfig/tine-check.pc

$(BUILD)/obj/plugins/check/%.o: FOLDER_CFLAGS := -fno-plt

$(LIBTINE_CHECK).0: $(call objects,plugins/check/*.c) $(SUPPORT) $(LIBTINE) plugins/check/exports.map
	@mkdir -p $(@D)
	$(LINK) -shared $(LEAN) -Wl,-soname,$(@F),-z,now,-z,norelro,-Bsymbolic-functions \
	    -Wl,--version-script,$(filter %.map,$^) -Wl,-rpath,'$$ORIGIN' -o $@ $(filter-out %.map,$^)

$(ADAPTERS)/check.so: $(LIBTINE_CHECK).0
	@mkdir -p $(@D)
	ln -sf ../../$(<F) $@

$(BUILD)/lib/pkgconfig/tine-check.pc: plugins/check/tine-check.pc.in Makefile
	@$(call pkg_config_file,$<)
