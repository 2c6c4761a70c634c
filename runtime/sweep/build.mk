# A sanitizer finds the caller of an allocation through the frames of whatever stands between.
$(BUILD)/obj/runtime/sweep/wrappers.o $(BUILD)/obj/runtime/checkers/heap.o: \
    override CFLAGS += -fno-omit-frame-pointer

PACKAGES += liblsan0
