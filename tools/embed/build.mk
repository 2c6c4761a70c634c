# The library behind <tine/run.h>. It reads the runner's stream as tine-report does.

LIBTINE_RUN := $(BUILD)/lib/libtine-run.so
PRODUCT += $(LIBTINE_RUN).1 $(LIBTINE_RUN) $(BUILD)/lib/pkgconfig/tine-run.pc

$(LIBTINE_RUN).1: $(call objects,tools/embed/*.c tools/report/stream.c) $(REPORT) $(SUPPORT) $(EXPORTS)
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-soname,$(@F) -Wl,--version-script,$(EXPORTS) -o $@ \
	    $(filter-out $(EXPORTS),$^) $(call libs,jansson) -lm

$(LIBTINE_RUN): $(LIBTINE_RUN).1
	ln -sf $(<F) $@

$(BUILD)/lib/pkgconfig/tine-run.pc: tools/embed/tine-run.pc.in Makefile
	@$(call pkg_config_file,$<)

$(BUILD)/suites/integration/test_embedding.so: $(LIBTINE_RUN)
$(BUILD)/suites/integration/test_embedding.so: INTEGRATION_LIBS = -L$(BUILD)/lib -ltine-run
