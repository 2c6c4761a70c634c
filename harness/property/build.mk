$(BUILD)/units/check_shrinking: $(HARNESS) \
    $(call objects,runtime/property/*.c tools/bench/properties/problems.c)
