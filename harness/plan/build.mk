$(addprefix $(BUILD)/units/check_,plan verdict): $(HARNESS)
$(addprefix $(BUILD)/units/check_,plan verdict): UNIT_LIBS = $(call libs,$(HARNESS_MODULES))
