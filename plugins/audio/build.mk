# AUDIO_CORE holds all that needs no test around it; library/ adds what tests call.

AUDIO_MODULES := sndfile fftw3f libpng zlib
MODULES += $(AUDIO_MODULES)
PACKAGES += libsndfile1-dev libfftw3-dev libpng-dev zlib1g-dev
BENCH_PACKAGES += sox aubio-tools python3-numpy
BENCH_PACKAGES += sonic-pi-samples codec2-examples alsa-utils espeak-ng fluidsynth \
    timgm6mb-soundfont openttd-openmsx

# Only the library, not the tools, links what the measurements need.
MEASUREMENT_MODULES := libebur128 fftw3
MODULES += $(MEASUREMENT_MODULES)
PACKAGES += libebur128-dev

AUDIO_SOURCES := plugins/audio/*.c \
    $(foreach part,signal features measurement likeness reference picture,plugins/audio/$(part)/*.c)
AUDIO_CORE := $(BUILD)/obj/audio.a
AUDIO_LIBS = $(call libs,$(AUDIO_MODULES)) -lm -pthread

# `omp simd` marks the hot loops, and needs no library. Clang cannot honour it under a sanitizer.
$(BUILD)/obj/plugins/audio/%.o: FOLDER_CFLAGS = -fvisibility=hidden -fopenmp-simd -fno-math-errno \
    -Wno-pass-failed $(call cflags,$(AUDIO_MODULES) $(MEASUREMENT_MODULES))

$(AUDIO_CORE): $(call objects,$(AUDIO_SOURCES))
	$(ARCHIVE) $@ $^

PRODUCT += $(BUILD)/lib/libtine-audio.so.0 $(BUILD)/lib/libtine-audio.so \
    $(BUILD)/lib/pkgconfig/tine-audio.pc

$(BUILD)/lib/libtine-audio.so.0: $(call objects,plugins/audio/library/*.c) $(AUDIO_CORE) \
        $(SUPPORT) $(LIBTINE) $(EXPORTS)
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-soname,$(@F) -Wl,--version-script,$(filter %.map,$^) \
	    -Wl,-rpath,'$$ORIGIN' -o $@ $(filter-out %.map,$^) $(AUDIO_LIBS) \
	    $(call libs,$(MEASUREMENT_MODULES))

$(BUILD)/lib/pkgconfig/tine-audio.pc: plugins/audio/tine-audio.pc.in Makefile
	@$(call pkg_config_file,$<)

AUDIO_UNITS := $(patsubst suites/unit/%.c,$(BUILD)/units/%,$(wildcard suites/unit/check_audio_*.c))
$(AUDIO_UNITS): $(BUILD)/obj/suites/unit/audio_kit.o $(AUDIO_CORE)
$(AUDIO_UNITS): UNIT_LIBS = $(AUDIO_LIBS)

TEST_PACKAGES += locales
AUDIO_SUITES := $(foreach name,audio_tool audio_measurements resamplers,\
    $(BUILD)/suites/integration/test_$(name).so)
$(AUDIO_SUITES): $(BUILD)/lib/libtine-audio.so
$(AUDIO_SUITES): INTEGRATION_LIBS = -L$(BUILD)/lib -ltine-audio -lm

TEST_PACKAGES += libsoxr-dev libspeexdsp-dev
$(BUILD)/suites/integration/test_resamplers.so: INTEGRATION_LIBS += $(call libs,soxr speexdsp)
