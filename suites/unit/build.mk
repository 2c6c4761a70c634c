# Units are written with Check, so that something other than Tine judges Tine.
# Each check_NAME.c is one program; a folder's build.mk names what it links:
#
#   $(BUILD)/units/check_NAME: objects...
#   $(BUILD)/units/check_NAME: UNIT_LIBS = -lfoo

MODULES += check
PACKAGES += check
UNITS += $(patsubst suites/unit/%.c,$(BUILD)/units/%,$(wildcard suites/unit/check_*.c))

UNIT_INPUTS = $(filter %.o,$^) $(filter-out $(SUPPORT),$(filter %.a,$^)) $(SUPPORT) $(UNIT_LIBS)

# Beside each lies the same code as a suite, whose verdicts under the runner must be the same.
$(BUILD)/units/%: $(BUILD)/obj/suites/unit/%.o $(BUILD)/obj/suites/unit/main.o $(SUPPORT) \
        $(BUILD)/lib/libtine-check.so
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -o $@.so $(UNIT_INPUTS) -ltine-check $(SUITE_LIBS)
	$(LINK) -o $@ $(UNIT_INPUTS) $(call libs,check)
