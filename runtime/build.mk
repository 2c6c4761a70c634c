SUPPORT := $(BUILD)/obj/support.a
LIBTINE := $(BUILD)/lib/libtine.so
EXPORTS := runtime/exports.map
HOST := $(BUILD)/lib/tine/host

# --valgrind works only if its headers were there at build time.
PACKAGES += valgrind
TEST_PACKAGES += gdb lld llvm
PRODUCT += $(LIBTINE).0 $(LIBTINE) $(HOST) $(BUILD)/lib/pkgconfig/tine.pc

# How the project's own suites link, wherever under $(BUILD) they lie.
SUITE_LIBS := -L$(BUILD)/lib -Wl,-rpath,$(abspath $(BUILD))/lib -ltine

$(BUILD)/obj/runtime/%.o: FOLDER_CFLAGS := -fvisibility=hidden -fdata-sections

# Rewinding's handlers run while memory is protected, so they can write to no shadow and no counter.
# The ledger works inside a sanitizer's allocator, and the walk reads poisoned memory.
UNINSTRUMENTED := $(call objects,runtime/platform/rewind/*.c runtime/checkers/ledger.c \
    runtime/checkers/reach.c runtime/platform/*/roots.c)
$(UNINSTRUMENTED): override CFLAGS += -fno-sanitize=all -fno-profile-arcs

# A port is a choice of folders under runtime/platform. Before `make setup` there may be no compiler
# to ask, so only its name counts.
PROCESSOR ?= $(or $(filter x86_64 aarch64,$(subst -, ,$(notdir $(CC)))),$(shell uname -m))
PLATFORM := $(PROCESSOR) linux glibc libstdcxx $(if $(filter x86_64,$(PROCESSOR)),rewind,no_rewind)
SUPPORT_OBJECTS := $(call objects,runtime/support/*.c runtime/protocol/*.c runtime/platform/*.c \
    $(PLATFORM:%=runtime/platform/%/*.c))

$(SUPPORT): $(SUPPORT_OBJECTS)
	$(ARCHIVE) $@ $^

RUNTIME_OBJECTS := $(filter-out $(SUPPORT_OBJECTS) %/host/main.o,$(call objects,runtime/*/*.c))

# Each mapping, and each page that a case writes, adds to the cost of a fork: so have few segments,
# and keep the small variables together.
# gold knows neither option, so the linker is asked.
LEAN_OPTIONS := -Wl,-z,noseparate-code,--sort-section=alignment
LEAN := `$(CC) $(LDFLAGS) $(LEAN_OPTIONS),--version >/dev/null 2>&1 && echo $(LEAN_OPTIONS)`

# Bound at once, so that no signal handler enters the dynamic linker; the unwinder is linked in.
# It registers an exit handler, so it cannot be unloaded.
$(LIBTINE).0: $(RUNTIME_OBJECTS) $(SUPPORT) $(EXPORTS)
	@mkdir -p $(@D)
	$(LINK) -shared -static-libgcc $(LEAN) -Wl,-soname,$(@F),-z,now,-z,nodelete,-Bsymbolic-functions \
	    -Wl,--version-script,$(EXPORTS) -o $@ $(filter-out $(EXPORTS),$^)

$(BUILD)/lib/lib%.so: $(BUILD)/lib/lib%.so.0
	ln -sf $(<F) $@

$(HOST): $(BUILD)/obj/runtime/host/main.o $(LIBTINE).0
	@mkdir -p $(@D)
	$(LINK) -rdynamic $(LEAN) -Wl,-rpath,'$$ORIGIN/..' -o $@ $^

$(BUILD)/lib/pkgconfig/tine.pc: runtime/tine.pc.in Makefile
	@$(call pkg_config_file,$<)
