TEST_PACKAGES += chromium

$(eval $(call reporter,html,jansson sqlite3))

PAGE_NEEDS := $(call objects,plugins/json/emit.c plugins/history/store.c plugins/history/noise.c)

$(PLUGINS)/html.so: $(PAGE_NEEDS)
$(PLUGINS)/html.so: PLUGIN_LIBS := -lresolv
$(BUILD)/obj/plugins/html/page.o: $(wildcard plugins/html/web/*)
