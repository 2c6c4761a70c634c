# The package that find_package(Tine) reads.

TEST_PACKAGES += cmake meson mold ninja-build
PRODUCT += $(patsubst tools/cmake/%,$(BUILD)/lib/cmake/Tine/%,$(wildcard tools/cmake/*.cmake))

$(BUILD)/lib/cmake/Tine/%: tools/cmake/% Makefile
	@mkdir -p $(@D)
	@sed 's|@VERSION@|$(VERSION)|' $< >$@
