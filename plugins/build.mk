# A reporter is plugins/NAME/*.c, built by $(eval $(call reporter,NAME,pkg-config modules)).
# plugins/report/ holds what they share.

PLUGINS := $(BUILD)/lib/tine/plugins
REPORT := $(BUILD)/obj/report.a

$(BUILD)/obj/plugins/report/%.o: FOLDER_CFLAGS := -fvisibility=hidden

$(REPORT): $(call objects,plugins/report/*.c)
	$(ARCHIVE) $@ $^

# An adapter is plugins/NAME/*.c, built by $(eval $(call adapter,NAME)). It exports what is marked
# TINE_API, and needs nothing of its framework to be built.
ADAPTERS := $(BUILD)/lib/tine/adapters

define adapter
PRODUCT += $(ADAPTERS)/$(1).so

$(BUILD)/obj/plugins/$(1)/%.o: FOLDER_CFLAGS := -fvisibility=hidden

$(ADAPTERS)/$(1).so: $(call objects,plugins/$(1)/*.c) $(SUPPORT) $(LIBTINE)
	@mkdir -p $$(@D)
	$$(LINK) -shared $(LEAN) -Wl,-z,now,-Bsymbolic-functions -o $$@ $$^
endef

define reporter
MODULES += $(2)
PRODUCT += $(PLUGINS)/$(1).so

$(BUILD)/obj/plugins/$(1)/%.o: FOLDER_CFLAGS = -fvisibility=hidden $(if $(2),$$(call cflags,$(2)))

$(PLUGINS)/$(1).so: $(call objects,plugins/$(1)/*.c) $(REPORT) $(SUPPORT)
	@mkdir -p $$(@D)
	$$(LINK) -shared -o $$@ $$(filter %.o,$$^) $(REPORT) $(SUPPORT) $(if $(2),$$(call libs,$(2))) \
	    $$(PLUGIN_LIBS) -lm
endef
